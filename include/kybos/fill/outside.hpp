#pragma once

namespace kybos {

/// What becomes of a block's cells beyond the ends of a global dimension.
enum class Outside : unsigned char {
  error,      ///< There must be none.
  periodic,   ///< They get the draws of the cells that they wrap round to.
  untouched,  ///< They keep their values.
};

}  // namespace kybos
