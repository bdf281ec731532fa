#pragma once

#include <kybos/distribution/detail/offsets.hpp>

namespace kybos {

/// Uniform on the 1,112,064 Unicode scalar values: the code points other than the surrogates.
struct UnicodeScalar {
  using result_type = char32_t;

  KYBOS_INLINE static constexpr int bits() { return 64; }

  template <class Source>
  KYBOS_INLINE char32_t sample(Source& source) const {
    const detail::u32 offset = detail::Offsets<detail::u32>{1112064 - 1}.sample(source);
    return offset < 0xD800 ? offset : offset + 0x800;
  }
};

}  // namespace kybos
