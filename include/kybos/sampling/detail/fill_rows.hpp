#pragma once

#include <kybos/sampling/detail/id_keys.hpp>

namespace kybos::detail {

/// Fills each row with the first draws of its id's stream.
template <class G, class D, class R>
struct FillRows {
  using Core = typename G::Core;

  typename G::Key key;
  Naturals ids;
  D distribution;
  R rows;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION void operator()(i64 first, i64 last) const noexcept {
    Draws<G, D> draws{{}, distribution};
    KOKKOS_IF_ON_HOST((first = fill_short_rows(draws, first, last);))
    for (i64 i = first; i < last; ++i) {
      draws.rng = Access::start(StreamId<Core>{key, static_cast<u64>(ids[i])});
      launch_fill(CallingThread{}, draws, rows.row(i));
    }
  }

 private:
  /// Makes the blocks of many rows at once. Returns the first row that it leaves.
  i64 fill_short_rows(Draws<G, D>& draws, i64 first, i64 last) const {
    constexpr int most_limbs = 32;
    const R out = rows;  // which the stores cannot alias
    const i64 blocks = groups_of(out.columns.size * draws.bits(), Core::block_bits);
    if (blocks * Core::block_limbs > most_limbs) return first;
    const i64 limbs = blocks * Core::block_limbs;
    u64 storage[across_group * most_limbs + 2];  // a BitWindow may load a limb more at each end
    for (; first < last; first += across_group) {
      const auto count = static_cast<int>(smaller<i64>(last - first, across_group));
      BlocksAcross<Core> across(ids, first, count);
      for (i64 b = 0; b < blocks; ++b) {
        across.write(key, static_cast<u64>(b));
        u64* const to = storage + 1 + limbs - (b + 1) * Core::block_limbs;
        for (int j = 0; j < count; ++j) std::memcpy(to + j * limbs, across.block(j), Core::block_bits / 8);
      }
      for (int j = 0; j < count; ++j) {
        draws.rng = Access::start(StreamId<Core>{key, across.number(j)});
        draws.write(BitWindow{storage + 1 + j * limbs, 64 * limbs}, 0, out.columns.size, out.row(first + j));
      }
    }
    return last;
  }
};

/// A device's threads take pieces of rows, in the order of memory.
template <class G, class D, class R>
struct FillRowPieces {
  FillRows<G, D, R> job;
  Runs pieces{job.rows.columns.size, groups_of(unshared_bits, job.distribution.bits())};

  KYBOS_INLINE i64 count() const { return job.rows.count() * pieces.count(); }

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION void operator()(i64 first, i64 last) const noexcept {
    const bool by_columns = job.rows.lie_by_columns();
    const i64 length = by_columns ? job.rows.count() : pieces.count();
    for (i64 n = first; n < last; ++n) {
      const i64 row = by_columns ? n % length : n / length;
      const i64 piece = by_columns ? n / length : n % length;
      const StreamId<typename G::Core> id{job.key, static_cast<u64>(job.ids[row])};
      fill_run(Draws<G, D>{Access::start(id), job.distribution}, pieces.first(piece), pieces.last(piece),
               job.rows.row(row));
    }
  }
};

/// The same, after checking the ids.
template <class T, class Pieces>
struct FillRowsInOneTeam {
  using Shared = NoScratch;
  using Bad = FirstBad<std::remove_const_t<T>>;

  SurveyIds<T> ids;
  Pieces pieces;

  KYBOS_ALLOW_HOST_TYPES
  template <class Member>
  KYBOS_INLINE Bad operator()(const Member& team, NoScratch& /*none*/) const {
    const auto bad = joined_in_team<Bad>(team, ids.ids.size(), [&](i64 i) { return ids(i, i + 1); });
    spread(team, bad.found() ? 0 : static_cast<int>(pieces.count()), [&](int n) { pieces(n, n + 1); });
    return bad;
  }
};

KYBOS_ALLOW_HOST_TYPES
template <class Exec, class G, class Ids, class D, class R>
KYBOS_FUNCTION void fill_rows(const Crew<Exec>& crew, const Streams<G>& streams, const Ids& ids,
                              const D& distribution, const R& rows) {
  const FillRows<G, D, R> job{streams.key(), Naturals(ids.elements()), distribution, rows};
  if constexpr (Crew<Exec>::host_shaped || std::is_same_v<Exec, CallingThread>) {
    checked_ids(crew, ids, rows.count());
    crew.for_runs(crew.runs(rows.count(), groups_of(512, larger<i64>(rows.columns.size, 1))), job);
  } else {
    const FillRowPieces<G, D, R> pieces{job};
    if constexpr (Tiled<Exec>) {
      if (larger(pieces.count(), rows.count()) <= 4 * tile_threads) {
        using Small = FillRowsInOneTeam<typename Ids::Element, FillRowPieces<G, D, R>>;
        check_id_count(crew, ids, rows.count());
        return check_id(crew.call(),
                        crew.template reduce_teams<typename Small::Bad>(1, Small{{ids.elements()}, pieces}));
      }
    }
    checked_ids(crew, ids, rows.count());
    crew.for_runs(crew.runs(pieces.count()), pieces);
  }
}

}  // namespace kybos::detail
