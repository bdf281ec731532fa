// Sorts one leaf of a device's ordering, by one team.
#pragma once

#include <kybos/sampling/detail/deal_tiles.hpp>
#include <kybos/sampling/detail/sort.hpp>

namespace kybos::detail {

/// A finished stretch of the order.
struct SortedLeaf {
  i64 first = 0, count = 0;
  const u32* indices = nullptr;
};

template <class Keys>
KYBOS_INLINE void settle_indices(const Keys& keys, u32* indices, u32 count) {
  keys.settle(indices, i64{count}, [](u32 index) { return i64{index}; });
}

/// Its sorts end in a barrier. They leave `words` free for other use.
class LeafTile {
 public:
  u64 words[tile_keys];

  /// Whole segments, from `low` to before `high`, which fit the tile.
  template <class Member, class Keys>
  KYBOS_INLINE SortedLeaf load_segments(const Member& team, const Keys& keys, Segments segments, i64 low,
                                        i64 high) {
    const i64 first = segments.start(low);
    const auto count = static_cast<int>(segments.start(high) - first);
    segments.count = high;
    load_places(team, keys, segments, low, first, count, first, 64 - place_bits, words);
    together(team, count, [&](int j) { words[j] = words[j] >> 32 << 32 | static_cast<u64>(first + j); });
    return {first, count, entries_};
  }

  /// A leaf that was dealt, and fits the tile.
  template <class Member>
  KYBOS_INLINE SortedLeaf load_dealt(const Member& team, const Dealt& dealt, u32 first, int count) {
    together_loading<9>(
        team, count,
        [&](int j) {
          const u32 position = first + static_cast<u32>(j);
          return dealt.words[dealt.fine_bits > 0 ? dealt.slots[position] : position];
        },
        [&](int j, u64 word) {
          words[j] =
              (word & ~dealt.index_mask()) << dealt.fine_bits >> 33 << 32 | (word & dealt.index_mask());
        });
    return {first, count, entries_};
  }

  /// Each loaded word has 32 bits of a place, among the first `places`, above an index. The elements fall
  /// into bins of two places, and each counts those of its bin that go before it.
  template <class Member, class Keys>
  KYBOS_INLINE void sort(const Member& team, const Keys& keys, int count, int places) {
    const auto bin_of = [&](int j) { return static_cast<u32>(words[j] >> (65 - place_bits)); };
    const auto entry_of = [&](int j) {
      return static_cast<u32>(words[j] >> 33) << place_bits | static_cast<u32>(j);
    };
    group_by_bin(team, count, (places + 1) / 2, ends_, bin_of,
                 [&](u32 position, int j) { entries_[position] = entry_of(j); });

    bool leads_tie = false;
    together(team, count, [&](int j) {
      const u32 own = entry_of(j);
      const u32 end = ends_[bin_of(j)];
      u32 position = start_of_bin(ends_, bin_of(j));
      u32 tied = 0;
      u32 tied_before = 0;
      KYBOS_DO_NOT_UNROLL
      for (u32 other = position; other < end; ++other) {
        const u32 entry = entries_[other];
        const bool ties = (entry ^ own) >> place_bits == 0;
        position += entry < own ? 1 : 0;
        tied += ties ? 1 : 0;
        tied_before |= ties && entry < own ? 1 : 0;
      }
      const u32 led = tied > 1 && tied_before == 0 ? tied : 0;
      leads_tie = leads_tie || led > 0;
      words[j] = u64{led << 16 | position} << 32 | static_cast<u32>(words[j]);
    });
    const auto position_of = [&](int j) { return entries_ + (words[j] >> 32 & 0xFFFF); };
    together(team, count, [&](int j) { *position_of(j) = static_cast<u32>(words[j]); });
    together(team, leads_tie ? count : 0, [&](int j) {
      if (const auto led = static_cast<u32>(words[j] >> 48); led > 0)
        settle_indices(keys, position_of(j), led);
    });
  }

 private:
  static constexpr int place_bits = 12;
  static_assert(tile_keys < 1 << place_bits);

  u32 entries_[tile_keys];  // the rest of a place above an element's number in the tile; at last, the indices
  u32 ends_[tile_keys / 2];
};

}  // namespace kybos::detail
