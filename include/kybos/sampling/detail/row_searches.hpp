// The searches of WeightTables, and how they are built.
#pragma once

#include <kybos/sampling/detail/weight_search.hpp>

namespace kybos::detail {

/// The tables of consecutive rows, each with a cell for each weight. It does not own them.
struct RowSearches {
  i64* offsets = nullptr;
  u32* words = nullptr;  // a row's arrays lie together
  i64 rows = 0;

  KYBOS_INLINE WeightSearch operator[](i64 row) const {
    const i64 length = offsets[row + 1] - offsets[row];
    u32* const own = words + 3 * offsets[row] + row;
    return {own + length + 1, own + 2 * length + 1, own, length, length};
  }
};

struct CopyOffsets {
  Segments segments;
  i64* out;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    for (i64 s = first; s < last; ++s) out[s] = segments.start(s);
  }
};

/// A row longer than this takes a whole team of a device.
inline constexpr i64 longest_unshared_row = 256;

template <class W>
struct BuildRows {
  W weights;
  RowSearches out;

  /// Those that start among some of the weights.
  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    i64 row = first_where(0, out.rows, [&](i64 r) { return out.offsets[r] >= first; });
    for (; out.offsets[row] < last; ++row) build(row);
  }

  KYBOS_FUNCTION void build(i64 row) const {
    const i64 start = out.offsets[row];
    const WeightSearch table = out[row];
    const i64 end = start + table.size;
    const double largest = weights(start, end).largest;
    if (largest > W::nothing) {
      const ScaledWeights<W> scaled(weights, largest);
      write_sums(scaled, start, end, end, 0, Total(scaled.sum(start, end)), SetSum{table, start});
      guide_writer(table)(0, table.cells + 1);
    } else {
      for (i64 i = 0; i < table.size; ++i) table.set_sum(i, 0);
    }
  }
};

template <class W>
struct BuildShortRows {
  BuildRows<W> rows;

  KYBOS_INLINE void operator()(i64 first, i64 last) const {
    for (i64 row = first; row < last; ++row) {
      if (rows.out[row].size <= longest_unshared_row) rows.build(row);
    }
  }
};

/// Each team looks at one weight, and they are too close together to miss a long row.
template <class W>
struct BuildLongRows {
  using Shared = Words<Wide<2>, tile_threads + 1>;

  W weights;
  RowSearches out;

  template <class Member>
  KYBOS_INLINE void operator()(const Member& team, Shared& sums) const {
    const i64 seen = team.league_rank() * longest_unshared_row;
    const i64 row = first_where(0, out.rows - 1, [&](i64 r) { return out.offsets[r + 1] > seen; });
    const i64 start = out.offsets[row];
    const WeightSearch table = out[row];
    if (table.size <= longest_unshared_row || seen - start >= longest_unshared_row) return;

    const Crew<Member> crew("WeightTables", team);
    const auto survey = [&](i64 first, i64 last) { return weights(start + first, start + last); };
    const double largest = crew.template reduce<WeightSurvey>(crew.runs(table.size), survey).largest;
    if (largest <= W::nothing)
      return crew.for_runs(crew.runs(table.size), [&](i64 i, i64) { table.set_sum(i, 0); });
    const ScaledWeights<W> scaled(weights, largest);
    const RunSums before{{table.size, groups_of(table.size, tile_threads)}, sums.data()};
    const Runs& runs = before.runs;
    crew.for_runs(runs, [&](i64 first, i64 last) {
      before.sums[first / runs.length] = Wide<2>(scaled.sum(start + first, start + last));
    });
    crew.scan(before.sums, runs.count() + 1);
    crew.for_runs(runs, [&](i64 first, i64 last) {
      write_sums(scaled, start + first, start + last, start + table.size, before.before(first / runs.length),
                 Total(before.total()), SetSum{table, start});
    });
    crew.for_runs(crew.runs(table.cells + 1), guide_writer(table));
  }
};

/// The weights are valid.
template <class Exec, class W>
void build_rows(const Crew<Exec>& crew, const W& weights, const Segments& rows, const RowSearches& out) {
  crew.for_runs(crew.runs(rows.count + 1), CopyOffsets{rows, out.offsets});
  if constexpr (Tiled<Exec>) {
    crew.for_runs(crew.runs(rows.count), BuildShortRows<W>{{weights, out}});
    if (rows.longest > longest_unshared_row)
      crew.for_teams(groups_of(rows.size, longest_unshared_row), BuildLongRows<W>{weights, out});
  } else {
    crew.for_runs(crew.runs(rows.size, 2048), BuildRows<W>{weights, out});
  }
}

}  // namespace kybos::detail
