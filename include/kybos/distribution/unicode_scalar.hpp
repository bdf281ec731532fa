#pragma once

#include <kybos/distribution/detail/offsets.hpp>

namespace kybos {

/// Uniform on the 1,112,064 Unicode scalar values: the code points other than the surrogates.
struct UnicodeScalar {
  using result_type = char32_t;
  using Vectorised = UnicodeScalar;

  KYBOS_INLINE static constexpr std::uint32_t last_offset() { return 1112064 - 1; }
  KYBOS_INLINE char32_t operator[](std::uint32_t offset) const {
    return offset < 0xD800 ? offset : offset + 0x800;
  }
  KYBOS_INLINE static constexpr int bits() { return 64; }

  template <class Source>
  KYBOS_INLINE char32_t sample(Source& source) const {
    return (*this)[detail::Offsets<std::uint32_t>{last_offset()}.sample(source)];
  }
};

}  // namespace kybos
