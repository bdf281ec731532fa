// The steps of a shortlist that a device takes in tiles.
#pragma once

#include <kybos/sampling/detail/candidates.hpp>

namespace kybos::detail {

/// Lists candidates. A rough test rules out most elements, and a team reserves room for the rest at once.
template <class Keys>
struct CollectTiles {
  using Key = typename Keys::Key;
  static constexpr int length = (tile_bits / Keys::bits - 16) / tile_threads * tile_threads;

  /// Some of a tile's elements.
  struct List {
    u32 count;
    std::uint16_t numbers[unsigned{length}];

    KYBOS_INLINE void add(int j) { numbers[count_in_team(&count)] = static_cast<std::uint16_t>(j); }
  };

  struct Shared {
    BitTile<tile_bits, false> bits;
    List likely, certain;
    u64 room;
  };

  static constexpr unsigned most_registers = 80;

  Keys keys;
  i64 size;
  Limit<Key> limit;
  Candidates<Key> out;
  u64* listed;

  template <class Member>
  KYBOS_INLINE Haul<Key> operator()(const Member& team, Shared& tile) const {
    Haul<Key> haul;
    const Key within = limit.get();
    for (i64 first = i64{team.league_rank()} * length; first < size;
         first += i64{team.league_size()} * length) {
      const auto count = static_cast<int>(smaller<i64>(size - first, length));
      if (team.team_rank() == 0) tile.likely.count = tile.certain.count = 0;
      const int start =
          tile.bits.load(team, Access::forward(keys.rng, bit_count(static_cast<u64>(first), Keys::bits)),
                         count * Keys::bits);
      const auto field = [&](int j) { return tile.bits.reader(start + j * Keys::bits).take(Keys::bits); };
      const auto key = [&](int j) { return keys.key(first + j, field(j), haul.bad); };
      if constexpr (Keys::weighted) {
        const double bound = Keys::bound(within);
        together_loading<3>(
            team, count, [&](int j) { return keys.weights[first + j]; },
            [&](int j, double weight) {
              if (!Keys::is_surely_beyond(field(j), weight, bound)) tile.likely.add(j);
            });
      }
      together(team, Keys::weighted ? static_cast<int>(tile.likely.count) : count, [&](int n) {
        const int j = Keys::weighted ? tile.likely.numbers[n] : n;
        if (!(within < key(j))) tile.certain.add(j);
      });
      const u32 found = tile.certain.count;
      if (team.team_rank() == 0 && found > 0) tile.room = Kokkos::atomic_fetch_add(listed, u64{found});
      team.team_barrier();
      together(team, static_cast<int>(found), [&](int n) {
        const Candidate<Key> candidate{key(tile.certain.numbers[n]), first + tile.certain.numbers[n]};
        haul.join({1, candidate.key, candidate.key, {}});
        if (const i64 slot = static_cast<i64>(tile.room) + n; slot < out.capacity) out.list[slot] = candidate;
      });
    }
    return haul;
  }
};

template <class Exec, class Keys, class Key = typename Keys::Key>
Candidates<Key> collect_in_tiles(Crew<Exec>& crew, const Keys& keys, i64 size, const Limit<Key>& limit,
                                 i64 capacity) {
  using Job = CollectTiles<Keys>;
  Candidates<Key> found{crew.template take<Candidate<Key>>(capacity), capacity, {}};
  const i64 teams = clamp<i64>(groups_of(size, Job::length), 1, 2 * busy_teams(crew.exec()));
  found.haul =
      crew.template reduce_teams<Haul<Key>>(teams, Job{keys, size, limit, found, crew.take_counters(1)});
  return found;
}

/// Each team takes a group of a sample's keys, and writes the least. The first few of those are nearly the
/// first few of the sample, and are never below them.
template <class Keys>
struct LeastOfGroups {
  using Key = typename Keys::Key;
  using Shared = NoScratch;

  struct Least {
    Key key = Key() - Key(1);

    KYBOS_INLINE void join(const Least& other) { key = smaller(key, other.key); }
  };

  Keys keys;
  i64 samples, stride;
  Candidate<Key>* out;

  template <class Member>
  KYBOS_INLINE void operator()(const Member& team, NoScratch& /*none*/) const {
    const int group = team.league_rank();
    const auto least =
        joined_in_team<Least>(team, groups_of(samples - group, team.league_size()), [&](i64 n) {
          const i64 i = one_of_stretch(group + n * team.league_size(), stride);
          FirstBad<double> ignored;
          return Least{keys.key(i, field_at(keys.rng, i, Keys::bits), ignored)};
        });
    if (team.team_rank() == 0) out[group] = {least.key, group};
  }
};

/// Orders a short list, whatever its keys: a team counts the candidates that go before one.
template <class Key>
struct RankCandidates {
  using Shared = NoScratch;

  const Candidate<Key>* list;
  u64* order;

  template <class Member>
  KYBOS_INLINE void operator()(const Member& team, NoScratch& /*none*/) const {
    const Candidate<Key> own = list[team.league_rank()];
    int before = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, team.league_size()),
        [&](int j, int& sum) { sum += list[j] < own ? 1 : 0; }, before);
    if (team.team_rank() == 0) order[before] = static_cast<u64>(team.league_rank());
  }
};

template <class Exec, class Key>
const u64* rank_candidates(Crew<Exec>& crew, const Candidate<Key>* list, i64 count) {
  u64* const order = crew.template take<u64>(count);
  crew.for_teams(count, RankCandidates<Key>{list, order});
  return order;
}

}  // namespace kybos::detail
