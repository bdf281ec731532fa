// A device's ordering. Short segments are leaves as they lie, and longer ones are first dealt into leaves. A
// team sorts each, and hands it to `finish(team, leaf, spare)`, which may use that tile of spare words.
#pragma once

#include <kybos/sampling/detail/overflowing_leaf.hpp>

namespace kybos::detail {

template <class Keys>
inline constexpr int leaf_bits_for = requires { Keys::roughly_even; } ? 10 : 11;

/// Whether the indices are few enough for words of 32 bits and two passes.
template <class Keys>
bool suits_tiles(const Segments& segments) {
  return Dealt::suits(segments.size, leaf_bits_for<Keys>);
}

/// Whether no element leaves its team's tile.
inline bool needs_no_deal(const Segments& segments) {
  return segments.size <= tile_keys || segments.longest <= tile_keys / 2;
}

template <class Keys, class Finish, bool MayBeDealt>
struct SortLeaves {
  using Shared = LeafTile;
  static constexpr unsigned most_registers = 64;

  Keys keys;
  Segments segments;
  i64 wanted;
  Finish finish;
  Dealt dealt{};
  /// A team takes the segments that start in a stretch this long.
  i64 stretch = segments.size <= tile_keys ? tile_keys : tile_keys + 1 - segments.longest;

  i64 teams() const {
    return dealt.words != nullptr ? groups_of(segments.size, i64{1} << dealt.leaf_bits)
                                  : groups_of(wanted, stretch);
  }

  template <class Member>
  KYBOS_INLINE void operator()(const Member& team, LeafTile& tile) const noexcept {
    const i64 number = team.league_rank();
    SortedLeaf leaf;
    int places = 1 << 11;
    if (MayBeDealt && dealt.words != nullptr) {
      const u32 first = start_of_bin(dealt.leaf_ends, number);
      const auto count = static_cast<int>(dealt.leaf_ends[number] - first);
      if (first >= wanted) return;
      leaf = count <= tile_keys ? tile.load_dealt(team, dealt, first, count)
                                : OverflowingLeaf<Keys>(keys, dealt, first, count).sort(team);
    } else {
      const i64 low = segments.first_from(number * stretch);
      leaf = tile.load_segments(team, keys, segments, low, segments.first_from((number + 1) * stretch, low));
      places = static_cast<int>(leaf.count);
    }
    if (leaf.count <= tile_keys) tile.sort(team, keys, static_cast<int>(leaf.count), places);
    leaf.count = smaller(leaf.count, wanted - leaf.first);
    finish(team, leaf, tile.words);
  }
};

/// Calls sink(place, index).
template <class Sink>
struct DeliverTile {
  Sink sink;

  KYBOS_ALLOW_HOST_TYPES
  template <class Member>
  KYBOS_INLINE void operator()(const Member& team, const SortedLeaf& leaf, u64* /*spare*/) const {
    spread(team, static_cast<int>(leaf.count), [&](int j) { sink(leaf.first + j, i64{leaf.indices[j]}); });
  }
};

/// One launch, for segments that need no deal.
template <class Exec, class Keys, class Finish>
void finish_segments(const Crew<Exec>& crew, const Keys& keys, const Segments& segments,
                     const Finish& finish) {
  const SortLeaves<Keys, Finish, false> job{keys, segments, segments.size, finish};
  crew.for_teams(job.teams(), job);
}

/// Calls sink(place, index) for the first `wanted` places. If `slots` is not null, it has room for each
/// element, and the sink may write place p of it.
template <class Exec, class Keys, class Sink>
void order_in_tiles(Crew<Exec>& crew, const Keys& keys, const Segments& segments, i64 wanted,
                    const Sink& sink, u32* slots = nullptr) {
  const auto mark = crew.mark();
  SortLeaves<Keys, DeliverTile<Sink>, true> job{keys, segments, wanted, {sink}};
  if (!needs_no_deal(segments)) {
    if (slots == nullptr) slots = crew.template take<u32>(segments.size);
    job.dealt = deal_into_leaves(crew, keys, segments, leaf_bits_for<Keys>, slots);
  }
  crew.for_teams(job.teams(), job);
  crew.rewind(mark);
}

}  // namespace kybos::detail
