#pragma once

#include <kybos/kybos.hpp>

namespace kybos::test {

/// A user's distribution that declares `fixed` bits, and hashes `reads` reads of `width` bits: fewer than
/// that, or more.
struct Greedy {
  using result_type = std::uint64_t;
  int fixed, reads, width;

  KOKKOS_FUNCTION int bits() const { return fixed; }

  template <class Source>
  KOKKOS_FUNCTION result_type sample(Source& source) const {
    result_type hash = 0;
    for (int i = 0; i < reads; ++i) hash = hash * 0x9E3779B97F4A7C15 + source.take(width);
    return hash;
  }
};

}  // namespace kybos::test
