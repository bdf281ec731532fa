// How a team finds the leaders of a tile, which is a piece of several rows, and weighs the other entries. The
// scratch holds the tile's bits.
#pragma once

#include <kybos/sampling/detail/logit_noise_tile.hpp>
#include <kybos/sampling/detail/logit_tile_shares.hpp>

namespace kybos::detail {

/// The best entry of each slot. An array of entries would have padding, for which there is no room.
template <Real T, class Index>
struct SlotLeaders {
  T logits[tile_slots], noise[tile_slots];
  Index columns[tile_slots];

  KYBOS_INLINE Entry<T> operator[](int place) const { return {logits[place], noise[place], columns[place]}; }

  /// Leaves the best of entry(j) in each row's first slot, where entry = entries_of(r).
  template <class Member, class OrderOf, class EntriesOf>
  KYBOS_INLINE void find(const Member& team, const LogitTile<Index>& tile, const OrderOf& order_of,
                         const EntriesOf& entries_of) {
    tile.for_slots(team, [&](int r, int s) KYBOS_INLINE_LAMBDA {
      const auto entry_at = entries_of(r);
      Entry<T> best = Entry<T>::none();
      tile.in_slot(s, tile.columns, [&](Index j) KYBOS_INLINE_LAMBDA {
        const Entry<T> entry = entry_at(j);
        if (order_of(r).beats(entry, best)) best = entry;
      });
      set(tile.place(r, s), best);
    });
    tile.join_slots(team, [&](int r, int to, int from) KYBOS_INLINE_LAMBDA {
      if (order_of(r).beats((*this)[from], (*this)[to])) set(to, (*this)[from]);
    });
  }

 private:
  KYBOS_INLINE void set(int place, const Entry<T>& entry) {
    logits[place] = entry.logit;
    noise[place] = entry.noise;
    columns[place] = static_cast<Index>(entry.column);
  }
};

/// The first pass does the steps `lead` or `weigh`, and finishes short rows. The second does `crown` or
/// `combine` for long ones.
template <class G, Real T>
class TileLeaders {
  using Shares = TileShares<T>;
  using Noise = NoiseTile<G, T, Shares::cells>;
  using Order = RowOrder<T, StreamNoise<G, T>>;
  using Leaders = SlotLeaders<T, int>;  // with columns that count from the tile's first

  struct OfPieces {
    Leaders leaders;
    union {
      typename Noise::Shared bits;
      typename Shares::Shared shares;
    };
  };

 public:
  union Shared {
    OfPieces pieces;
    SlotLeaders<T, i64> rows;
  };

  template <class Memory>
  TileLeaders(Memory& memory, const G& rng, const LogitJob<T>& job, i64 teams)
      : shares_(job, teams), noise_{rng} {
    if (!job.has_short_rows()) shares_.job.partials = memory.template take<Partial<T>>(job.pieces());
  }

  KYBOS_INLINE const Shares& sequel() const { return shares_; }

  KYBOS_INLINE int passes() const {
    return job().goal == Goal::indices && job().k() == 0 ? 0 : job().has_short_rows() ? 1 : 2;
  }

  KYBOS_INLINE i64 tiles(int pass) const { return pass == 0 ? shares_.pieces.tiles() : shares_.rows.tiles(); }

  template <class Member>
  KYBOS_INLINE void run(const Member& team, Shared& shared, int pass, int number) const {
    if (pass == 1) return combine(team, shared.rows, shares_.rows.template tile<i64>(number));
    const LogitTile<> tile = shares_.pieces.tile(number);
    Leaders& leaders = shared.pieces.leaders;
    const Noise noise(noise_, job().logits.columns, tile, shared.pieces.bits);
    noise.make(team);
    lead(team, leaders, tile, noise);
    if (!job().is_softened()) return announce(team, leaders, tile);
    weigh(team, leaders, tile, noise);
    share_out(team, shared.pieces, tile);
  }

 private:
  template <class Member>
  KYBOS_INLINE void lead(const Member& team, Leaders& leaders, const LogitTile<>& tile,
                         const Noise& noise) const {
    leaders.find(
        team, tile,
        [&](int r) KYBOS_INLINE_LAMBDA { return Order{noise_, job().draw(tile.row + r, tile.first)}; },
        [&](int r) KYBOS_INLINE_LAMBDA {
          return [&, r, start = noise.start_of(r)](int j) KYBOS_INLINE_LAMBDA {
            const Entry<T> entry{logit(tile, r, j), noise(start, r, j), j};
            if (keeps_noise()) shares_.value(tile, r, j) = entry.noise;
            return entry;
          };
        });
  }

  template <class Member>
  KYBOS_INLINE void announce(const Member& team, const Leaders& leaders, const LogitTile<>& tile) const {
    if (job().goal == Goal::one_hot) shares_.update(team, tile, [](int /*r*/, int /*j*/) { return T{0}; });
    spread(team, tile.rows, [&](int r) KYBOS_INLINE_LAMBDA {
      const Entry<T> leader = leader_of(leaders, tile, r);
      if (job().has_short_rows()) return job().announce(tile.row + r, leader.column);
      shares_.partial(tile, r).leader = leader;
    });
  }

  template <class Member>
  KYBOS_INLINE void weigh(const Member& team, const Leaders& leaders, const LogitTile<>& tile,
                          const Noise& noise) const {
    tile.for_slots(team, [&](int r, int s) KYBOS_INLINE_LAMBDA {
      const Entry<T> best = leaders[tile.place(r, 0)];
      const int start = noise.start_of(r);
      tile.in_slot(s, tile.columns, [&](int j) KYBOS_INLINE_LAMBDA {
        T& value = shares_.value(tile, r, j);
        value = weight_of(Entry<T>{logit(tile, r, j), keeps_noise() ? value : noise(start, r, j), j}, best,
                          job().sharpness);
      });
    });
  }

  template <class Member>
  KYBOS_INLINE void share_out(const Member& team, OfPieces& shared, const LogitTile<>& tile) const {
    Shares::add_up(team, shared.shares, tile,
                   [&](int r, int j, T sum) KYBOS_INLINE_LAMBDA { return sum + shares_.value(tile, r, j); });
    together(team, tile.rows, [&](int r) KYBOS_INLINE_LAMBDA {
      const Entry<T> leader = leader_of(shared.leaders, tile, r);
      const T sum = shared.shares.total(r);
      if (job().has_short_rows()) {
        shared.shares.scalings[r] = shares_.scaling(tile, r, 1 / sum, 1 / sum, leader.column);
      } else {
        shares_.partial(tile, r) = {leader, sum, 0, 0};
      }
    });
    if (!job().has_short_rows()) return;
    shares_.scale(team, shared.shares, tile);
    if (job().goal == Goal::gradient) shares_.pull_back(team, shared.shares, tile);
  }

  /// Gives each piece its weight as `factor`, and a row's first piece the row's leader and `top`.
  template <class Member>
  KYBOS_INLINE void combine(const Member& team, SlotLeaders<T, i64>& leaders,
                            const LogitTile<i64>& tile) const {
    leaders.find(
        team, tile, [&](int r) KYBOS_INLINE_LAMBDA { return Order{noise_, job().draw(tile.row + r, 0)}; },
        [&](int r) KYBOS_INLINE_LAMBDA {
          return [partials = job().partials_of(tile.row + r)](i64 i) { return partials[i].leader; };
        });
    if (job().is_softened()) {
      tile.for_slots(team, [&](int r, int s) KYBOS_INLINE_LAMBDA {
        Partial<T>* const partials = job().partials_of(tile.row + r);
        tile.in_slot(s, tile.columns, [&](i64 i) KYBOS_INLINE_LAMBDA {
          partials[i].factor = weight_of(partials[i].leader, leaders[tile.place(r, 0)], job().sharpness);
        });
      });
    }
    spread(team, tile.rows, [&](int r) KYBOS_INLINE_LAMBDA {
      const Entry<T> leader = leaders[tile.place(r, 0)];
      if (!job().is_softened()) return job().announce(tile.row + r, leader.column);
      Partial<T>* const partials = job().partials_of(tile.row + r);
      partials[0].top = top_share(partials, tile.columns);
      partials[0].leader = leader;
    });
  }

  KYBOS_INLINE static Entry<T> leader_of(const Leaders& leaders, const LogitTile<>& tile, int r) {
    Entry<T> leader = leaders[tile.place(r, 0)];
    leader.column += tile.first;
    return leader;
  }

  /// The destination holds the noise until the leader is known. In place, it is made from its bits again.
  KYBOS_INLINE bool keeps_noise() const { return job().is_softened() && job().out.data != job().logits.data; }

  KYBOS_INLINE T logit(const LogitTile<>& tile, int r, int j) const {
    return job().logits(tile.row + r, tile.first + j);
  }

  KYBOS_INLINE const LogitJob<T>& job() const { return shares_.job; }

  Shares shares_;
  StreamNoise<G, T> noise_;
};

}  // namespace kybos::detail
