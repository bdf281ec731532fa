#pragma once

#include "support.hpp"

namespace kybos::test {

/// A stream's keys with some bits cleared or set, so that they tie.
template <class G>
struct MaskedKeys : detail::PlainKeys<G> {
  uint64_t mask, set = 0;

  KOKKOS_FUNCTION uint64_t operator()(int64_t i) const {
    return (detail::field_at(this->rng, i, 64) & mask) | set;
  }
  KOKKOS_FUNCTION detail::Wide<1> key(int64_t, uint64_t field, detail::FirstBad<double>&) const {
    return detail::Wide<1>((field & mask) | set);
  }

  KOKKOS_FUNCTION void write(int64_t first, int count, uint64_t* keys) const {
    for (int i = 0; i < count; ++i) keys[i] = (*this)(first + i);
  }

  static void mark(const detail::SamplingKernels&, detail::BitWindow, int64_t, int, detail::Wide<1>,
                   detail::Retries& all) {
    all.count = detail::Retries::capacity + 1;
  }

  template <class T, class IndexOf>
  KOKKOS_FUNCTION void settle(T* items, int64_t count, const IndexOf& index_of) const {
    detail::settle_by_tie_rule(this->rng, *this, items, count, index_of);
  }
};

constexpr uint64_t top_bits(int count) { return ~(ones >> count); }

}  // namespace kybos::test
