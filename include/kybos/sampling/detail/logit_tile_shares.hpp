// What a team does to a tile of weights in the destination: it adds them up, and turns them into shares and
// gradients. A tile is a piece of several rows.
#pragma once

#include <kybos/sampling/detail/logit_tiling.hpp>
#include <kybos/sampling/detail/logit_worker.hpp>

namespace kybos::detail {

/// As passes, these are the steps `scale`, `total` and `pull_back` of long rows. A row's first partial has
/// its leader, its top share and then its total.
template <Real T>
struct TileShares {
  static constexpr int cells = per_sector<T> * piece_columns;
  static constexpr int lanes = sum_lanes<T>;
  static constexpr unsigned most_registers = 64;

  struct Scaling {
    T factor, top, leaders_upstream;
    int leader;  // counted from the tile's first column
  };

  struct Shared {
    Scaling scalings[tile_slots];
    T sums[tile_slots][std::size_t{lanes} + 1];

    KYBOS_INLINE T& total(int r) { return sums[r][lanes]; }
  };

  LogitJob<T> job;
  LogitTiling pieces, rows;

  TileShares(const LogitJob<T>& given, i64 teams)
      : job(given), pieces(job.logits, piece_columns, cells, teams), rows(pieces.of_strips(teams)) {}

  KYBOS_INLINE int passes() const {
    return job.has_short_rows() || !job.is_softened() ? 0 : job.goal == Goal::gradient ? 3 : 1;
  }

  KYBOS_INLINE i64 tiles(int pass) const { return pass == 1 ? rows.tiles() : pieces.tiles(); }

  template <class Member>
  KYBOS_INLINE void run(const Member& team, Shared& shared, int pass, int number) const {
    if (pass == 1) return total(team, rows.tile<i64>(number));
    const LogitTile<> tile = pieces.tile(number);
    together(team, tile.rows, [&](int r) KYBOS_INLINE_LAMBDA {
      const Partial<T>& first = *job.partials_of(tile.row + r);
      shared.scalings[r] =
          scaling(tile, r, partial(tile, r).factor * first.top, first.top, first.leader.column);
      if (pass == 2) shared.total(r) = first.sum;
    });
    if (pass == 2) return pull_back(team, shared, tile);
    scale(team, shared, tile);
    if (job.goal == Goal::gradient)
      spread(team, tile.rows, [&](int r) KYBOS_INLINE_LAMBDA { partial(tile, r).sum = shared.total(r); });
  }

  /// Each row's total in the law's order, with a thread for each lane. add(r, j, sum) is a lane's next sum.
  template <class Member, class Add>
  KYBOS_INLINE static void add_up(const Member& team, Shared& shared, const LogitTile<>& tile,
                                  const Add& add) {
    const int used = smaller(tile.columns, int{lanes});
    tile.for_slots(team, [&](int r, int s) KYBOS_INLINE_LAMBDA {
      tile.in_slot(s, used, [&](int lane) KYBOS_INLINE_LAMBDA {
        T sum = 0;
        for (int j = lane; j < tile.columns; j += lanes) sum = add(r, j, sum);
        shared.sums[r][lane] = sum;
      });
    });
    together(team, tile.rows,
             [&](int r) KYBOS_INLINE_LAMBDA { shared.total(r) = sum_by_halves(shared.sums[r], used); });
  }

  KYBOS_INLINE Scaling scaling(const LogitTile<>& tile, int r, T factor, T top, i64 leader) const {
    return {factor, top, job.goal == Goal::gradient ? job.upstream(tile.row + r, leader) : 0,
            static_cast<int>(clamp<i64>(leader - tile.first, -1, piece_columns))};
  }

  /// For a gradient, the totals become the sums of the shares times their pulls.
  template <class Member>
  KYBOS_INLINE void scale(const Member& team, Shared& shared, const LogitTile<>& tile) const {
    update(team, tile, [&](int r, int j) KYBOS_INLINE_LAMBDA {
      const Scaling& by = shared.scalings[r];
      return j == by.leader ? by.top : share_of(value(tile, r, j), by.factor, by.top);
    });
    if (job.goal != Goal::gradient) return;
    add_up(team, shared, tile, [&](int r, int j, T sum) KYBOS_INLINE_LAMBDA {
      return fused(value(tile, r, j), pull(shared, tile, r, j), sum);
    });
  }

  template <class Member>
  KYBOS_INLINE void pull_back(const Member& team, Shared& shared, const LogitTile<>& tile) const {
    update(team, tile, [&](int r, int j) KYBOS_INLINE_LAMBDA {
      return gradient_of(value(tile, r, j), pull(shared, tile, r, j), shared.total(r), job.sharpness);
    });
  }

  /// Sets each value to of(r, j).
  template <class Member, class Of>
  KYBOS_INLINE void update(const Member& team, const LogitTile<>& tile, const Of& of) const {
    tile.for_slots(team, [&](int r, int s) KYBOS_INLINE_LAMBDA {
      tile.in_slot(s, tile.columns, [&](int j) KYBOS_INLINE_LAMBDA { value(tile, r, j) = of(r, j); });
    });
  }

  KYBOS_INLINE T& value(const LogitTile<>& tile, int r, int j) const {
    return job.out(tile.row + r, tile.first + j);
  }

  KYBOS_INLINE Partial<T>& partial(const LogitTile<>& tile, int r) const {
    return job.partials_of(tile.row + r)[tile.strip];
  }

 private:
  template <class Member>
  KYBOS_INLINE void total(const Member& team, const LogitTile<i64>& tile) const {
    spread(team, tile.rows, [&](int r) KYBOS_INLINE_LAMBDA {
      Partial<T>* const partials = job.partials_of(tile.row + r);
      partials[0].sum = total_of(partials, tile.columns);
    });
  }

  KYBOS_INLINE T pull(const Shared& shared, const LogitTile<>& tile, int r, int j) const {
    return pull_on(value(tile, r, j), job.upstream(tile.row + r, tile.first + j),
                   shared.scalings[r].leaders_upstream);
  }
};

}  // namespace kybos::detail
