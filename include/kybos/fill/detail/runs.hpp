// A block of a global array, as the runs of consecutive draws that it takes from the array's. Nothing here
// uses Kokkos.
#pragma once

#include <kybos/core/detail/shape.hpp>
#include <kybos/generator/detail/bit_window.hpp>

namespace kybos::detail {

struct DrawRun {
  u64 first;  // among the global array's draws
  i64 length;
};

/// `length` cells from `start` on, along a global dimension that wraps after `period`.
struct BlockAxis {
  i64 length = 1;
  u64 period = 1, start = 0, stride = 1;

  /// The run along this axis that starts at the block's cell j.
  KYBOS_INLINE DrawRun run(i64 j) const {
    const auto steps = static_cast<u64>(j);
    u64 cell = steps < period - start ? start + steps : steps - (period - start);
    if (cell >= period) cell %= period;
    return {cell * stride, static_cast<i64>(smaller(static_cast<u64>(length - j), period - cell))};
  }
};

struct BlockMap {
  int rank = 1;
  u64 global_size = 1;
  BlockAxis axes[max_rank];  // the last dimension comes first

  /// Adds a dimension before the present ones. It merges with one that the block spans.
  KYBOS_INLINE void prepend(i64 length, u64 period, u64 start) {
    BlockAxis& inner = axes[rank - 1];
    if (inner.start == 0 && static_cast<u64>(inner.length) == inner.period) {
      inner = {length * inner.length, period * inner.period, start * inner.period, inner.stride};
    } else {
      axes[rank++] = {length, period, start, global_size};
    }
    global_size *= period;
  }

  /// The run that starts at the block's logical element i. With `axis` = 1, the run of rows from row i on.
  KYBOS_INLINE DrawRun at(i64 i, int axis = 0) const {
    DrawRun run{0, 1};
    for (int r = axis; r < max_rank && r < rank; ++r) {
      const i64 outer = r == rank - 1 ? 0 : i / axes[r].length;
      const DrawRun along = axes[r].run(i - outer * axes[r].length);
      run = {run.first + along.first, r == axis ? along.length : run.length};
      i = outer;
    }
    return run;
  }
};

/// Stands for the generator in a fill that takes only some runs of its draws.
template <class G>
struct Excerpt {
  using Core = typename G::Core;

  G start;
  BlockMap map;
};

template <class G>
inline constexpr bool is_excerpt = false;

template <class G>
inline constexpr bool is_excerpt<Excerpt<G>> = true;

/// Writes the bits of `count` of an excerpt's draws, from `first` on, end to end and downwards from just
/// below `top`. It may overshoot as write_blocks does. Compiled for each core.
template <class Core>
void join_runs(const StreamId<Core>& id, const typename Core::Count& room, const BlockMap& map, i64 first,
               int count, int bits, u64* top, const Traffic& traffic) noexcept;

}  // namespace kybos::detail
