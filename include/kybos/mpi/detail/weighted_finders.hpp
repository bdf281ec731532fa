// Finds a weighted draw's element within the piece that it falls in; see fetch.hpp.
#pragma once

#include <kybos/mpi/detail/shares.hpp>
#include <kybos/sampling/detail/samples.hpp>

namespace kybos::detail {

/// The first draw of each rank's share and, after those, 2^53.
inline Table<u64> bounds_of_shares(const Table<u128>& before) {
  const Total total(before.back());
  Table<u64> bounds(before.count());
  for (i64 r = 0; r < before.count(); ++r)
    bounds[r] = draws_below(static_cast<u64>(before[r] >> total.shift), total.rounded);
  return bounds;
}

/// A table of one piece. Its sums start from the bits of the sum before it that the global total cuts off,
/// and are cut no more than that. So a target from the global total converts exactly.
struct PieceSearch {
  WeightSearch table;
  u64 total = 0, base = 0;
  int finer = 0;

  /// It takes WeightSearch::words of memory, and rebases the shares' sums.
  template <class Exec, class W>
  static PieceSearch built(const Crew<Exec>& crew, const Shares<W>& shares, i64 rank,
                           const WeightSearch& table) {
    const u128 before = shares.before[rank];
    const u128 own = shares.before[rank + 1] - before;
    if (own == 0) return {};  // and no draw comes here
    const Total all(shares.before.back());
    const u128 start = before & low_mask(all.shift);
    shares.rebase(crew, start, start + own);
    write_search(crew, shares.weights, shares.sums, table);
    return {table, all.rounded, static_cast<u64>(before >> all.shift), all.shift - Total(start + own).shift};
  }

  KYBOS_INLINE void operator()(u64* draws, int count) const {
    for (int j = 0; j < count; ++j) draws[j] = ((weighted_target(draws[j], total) - base + 1) << finer) - 1;
    if constexpr (!always_device_shaped) {
      KOKKOS_IF_ON_HOST((table.find_targets(draws, count); count = 0;))
    }
    for (int j = 0; j < count; ++j) draws[j] = static_cast<u64>(table.of_target(draws[j]));
  }
};

/// Walks if there is no table.
template <class W>
struct PieceFinder {
  Walk<W> walk;
  PieceSearch search;

  KYBOS_FUNCTION void operator()(u64* draws, int count) const {
    if (search.table.size > 0) {
      search(draws, count);
    } else {
      for (int j = 0; j < count; ++j) draws[j] = static_cast<u64>(walk(draws[j]));
    }
  }
};

}  // namespace kybos::detail
