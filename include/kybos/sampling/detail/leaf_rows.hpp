// Moves rows within a sorted leaf, through its team's scratch.
#pragma once

#include <kybos/sampling/detail/leaf_tile.hpp>

namespace kybos::detail {

/// For the rows of no arrays.
template <class... Each>
struct MoveInLeaf {
  template <class Member>
  KYBOS_INLINE void operator()(const Member& /*team*/, const SortedLeaf& /*leaf*/, u64* /*spare*/) const {}
};

/// The elements are trivially copyable, and go in units that a spare word holds.
template <class R, class... More>
struct MoveInLeaf<R, More...> {
  using T = typename R::Item;
  using Unit = UnsignedOfSize<smaller<int>(alignof(T), 8)>;

  R rows;
  MoveInLeaf<More...> more;

  explicit MoveInLeaf(const R& first, const More&... rest) : rows(first), more{rest...} {}

  template <class Member>
  KYBOS_INLINE void operator()(const Member& team, const SortedLeaf& leaf, u64* spare) const {
    const auto count = static_cast<int>(leaf.count);
    KYBOS_DO_NOT_UNROLL
    for (i64 column = 0; column < rows.columns.size; ++column) {
      char* const elements = reinterpret_cast<char*>(rows.data + rows.columns.offset(column));
      KYBOS_DO_NOT_UNROLL
      for (std::size_t byte = 0; byte < sizeof(T); byte += sizeof(Unit)) {
        const auto at = [&](i64 row) { return elements + byte + rows.rows.offset(row) * i64{sizeof(T)}; };
        together_loading<3>(
            team, count, [&](int j) { return load_aligned<Unit>(at(leaf.indices[j])); },
            [&](int j, Unit unit) { spare[j] = unit; });
        spread(team, count, [&](int j) { store_aligned(at(leaf.first + j), static_cast<Unit>(spare[j])); });
      }
    }
    more(team, leaf, spare);
  }
};

}  // namespace kybos::detail
