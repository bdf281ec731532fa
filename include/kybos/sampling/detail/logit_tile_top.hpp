// The top k by tiles. A team sorts the contenders of each row of its tile in scratch. If a row spans several
// tiles, each leaves a list, and later passes merge those.
#pragma once

#include <kybos/sampling/detail/logit_lists.hpp>
#include <kybos/sampling/detail/logit_noise_tile.hpp>

namespace kybos::detail {

template <class G, Real T>
class TileTop {
  static constexpr int cells = 8192 / sizeof(T);
  using Noise = NoiseTile<G, T, cells>;
  using Column = std::uint16_t;

 public:
  struct FirstPhase {
    typename Noise::Shared bits;
    T best_scores[tile_slots];
  };

  struct Shared {
    T logits[std::size_t{cells}], noise[std::size_t{cells}];
    T thresholds[tile_slots];
    int counts[tile_slots], most;  // of contenders
    union {
      FirstPhase first;
      Column lists[2][std::size_t{cells}];
    };
  };

  template <class Memory>
  TileTop(Memory& memory, const G& rng, const LogitJob<T>& job, i64 teams)
      : logits_(job.logits),
        merge_{{rng}, job.indices, logits_.columns},
        tiling_(cut_up(logits_, merge_.kept_bits, teams)) {
    if (tiling_.strips() > 1) merge_.expect(memory, tiling_.width());
  }

  KYBOS_INLINE const ListMerge<G, T>& sequel() const { return merge_; }
  KYBOS_INLINE static int passes() { return 1; }
  KYBOS_INLINE i64 tiles(int /*pass*/) const { return tiling_.tiles(); }

  template <class Member>
  KYBOS_INLINE void run(const Member& team, Shared& shared, int /*pass*/, int number) const {
    const LogitTile<> tile = tiling_.tile(number);
    read(team, shared, tile);
    raise_thresholds(team, shared, tile);
    list_contenders(team, shared, tile);
    write(team, shared, tile, sort(team, shared, tile));
  }

 private:
  /// A threshold needs about 2 k slots in a row, and saves more than whole sectors do.
  static LogitTiling cut_up(const Matrix<const T>& logits, int kept_bits, i64 teams) {
    const i64 most_rows =
        logits.columns >> kept_bits < 8 ? tile_slots : larger<i64>(i64{tile_slots} / 2 >> kept_bits, 1);
    const i64 least_rows =
        suits_one_team(logits) ? 1 : smaller<i64>(LogitTiling::least_rows(logits), most_rows);
    const i64 width = smaller(cells / least_rows, logits.columns);
    return {logits, width, smaller<i64>(cells, width * most_rows), teams};
  }

  template <class Member>
  KYBOS_INLINE void read(const Member& team, Shared& shared, const LogitTile<>& tile) const {
    const Noise noise(merge_.noise, logits_.columns, tile, shared.first.bits);
    noise.make(team);
    tile.for_slots(team, [&](int r, int s) KYBOS_INLINE_LAMBDA {
      const int start = noise.start_of(r);
      T best = -Format<T>::max;
      tile.in_slot(s, tile.columns, [&](int j) KYBOS_INLINE_LAMBDA {
        const Entry<T> entry{logits_(tile.row + r, tile.first + j), noise(start, r, j), j};
        shared.logits[cell(tile, r, j)] = entry.logit;
        shared.noise[cell(tile, r, j)] = entry.noise;
        best = larger(best, entry.score());
      });
      shared.first.best_scores[tile.place(r, s)] = best;
      if (s > 0) return;
      shared.thresholds[r] = -Format<T>::max;
      shared.counts[r] = 0;
      if (r == 0) shared.most = 0;
    });
  }

  /// Where a row has k slots or more, it is cut into about 2 k groups. Their kth best score bounds the row's.
  template <class Member>
  KYBOS_INLINE void raise_thresholds(const Member& team, Shared& shared, const LogitTile<>& tile) const {
    if (merge_.kept_bits > tile.slot_bits) return;
    const int groups = smaller(2 << merge_.kept_bits, tile.slots());
    T* const scores = shared.first.best_scores;
    tile.join_slots(
        team,
        [&](int /*r*/, int to, int from)
            KYBOS_INLINE_LAMBDA { scores[to] = larger(scores[to], scores[from]); },
        groups);
    tile.for_slots(team, [&](int r, int s) KYBOS_INLINE_LAMBDA {
      if (s >= groups) return;
      const T own = scores[tile.place(r, s)];
      int rank = 1;
      for (int group = 0; group < groups; ++group) {
        const T other = scores[tile.place(r, group)];
        rank += (group < s ? other >= own : other > own) ? 1 : 0;
      }
      if (rank == merge_.k()) shared.thresholds[r] = own;
    });
  }

  template <class Member>
  KYBOS_INLINE static void list_contenders(const Member& team, Shared& shared, const LogitTile<>& tile) {
    tile.for_slots(team, [&](int r, int s) KYBOS_INLINE_LAMBDA {
      const T threshold = shared.thresholds[r];
      const auto contends = [&](int j) KYBOS_INLINE_LAMBDA {
        return entry_at(shared, tile, r, j).score() >= threshold;
      };
      int count = 0;
      tile.in_slot(s, tile.columns, [&](int j) KYBOS_INLINE_LAMBDA { count += contends(j) ? 1 : 0; });
      if (count == 0) return;
      int place = Kokkos::atomic_fetch_add(&shared.counts[r], count);
      Kokkos::atomic_max(&shared.most, place + count);
      tile.in_slot(s, tile.columns, [&](int j) KYBOS_INLINE_LAMBDA {
        if (contends(j)) shared.lists[0][cell(tile, r, place++)] = static_cast<Column>(j);
      });
    });
  }

  /// Merges lists in pairs, from single entries on, and returns the last ones.
  template <class Member>
  KYBOS_INLINE const Column* sort(const Member& team, Shared& shared, const LogitTile<>& tile) const {
    int round = 0;
    for (; shared.most > 1 << round; ++round) {
      const Column* const from = shared.lists[round % 2];
      tile.for_slots(team, [&](int r, int s) KYBOS_INLINE_LAMBDA {
        const auto lists = SortedLists<int>{shared.counts[r], 0}.merged(round, merge_.kept_bits);
        const auto at = [&](int i)
                            KYBOS_INLINE_LAMBDA { return entry_at(shared, tile, r, from[cell(tile, r, i)]); };
        tile.in_slot(s, lists.count, [&](int i) KYBOS_INLINE_LAMBDA {
          const int place = lists.place(i, 1, merge_.kept_bits, merge_.order(tile.row + r, tile.first), at);
          if (place >= 0) shared.lists[1 - round % 2][cell(tile, r, place)] = from[cell(tile, r, i)];
        });
      });
    }
    return shared.lists[round % 2];
  }

  template <class Member>
  KYBOS_INLINE void write(const Member& team, const Shared& shared, const LogitTile<>& tile,
                          const Column* best) const {
    const auto count = static_cast<int>(
        tiling_.strips() == 1 ? merge_.k() : smaller<i64>(merge_.given.length(), tile.columns));
    tile.for_slots(team, [&](int r, int s) KYBOS_INLINE_LAMBDA {
      tile.in_slot(s, count, [&](int i) KYBOS_INLINE_LAMBDA {
        if (tiling_.strips() == 1) return merge_.indices.set(tile.row + r, i, best[cell(tile, r, i)]);
        Entry<T> entry = Entry<T>::none();
        if (i < shared.counts[r]) entry = entry_at(shared, tile, r, best[cell(tile, r, i)]);
        entry.column += tile.first;
        merge_.even[(tile.row + r) * merge_.given.count + (tile.strip << merge_.given.bits) + i] = entry;
      });
    });
  }

  /// The scratch is in the order of the logits' memory.
  KYBOS_INLINE static int cell(const LogitTile<>& tile, int r, int j) {
    return tile.by_columns ? j << tile.row_bits | r : r * tile.columns + j;
  }

  KYBOS_INLINE static Entry<T> entry_at(const Shared& shared, const LogitTile<>& tile, int r, int j) {
    return {shared.logits[cell(tile, r, j)], shared.noise[cell(tile, r, j)], j};
  }

  Matrix<const T> logits_;
  ListMerge<G, T> merge_;
  LogitTiling tiling_;
};

}  // namespace kybos::detail
