// The steps that a team takes with a tile of keys in its scratch.
//
// An element's *place* is where its key, as a fraction, falls in its segment. Places rise with the order, and
// about one element has each, so their bits are the digits to sort by.
#pragma once

#include <kybos/core/detail/lanes.hpp>
#include <kybos/core/detail/tiles.hpp>
#include <kybos/sampling/detail/keys.hpp>
#include <kybos/sampling/detail/segments.hpp>

namespace kybos::detail {

/// The keys in a tile. That is 5.7 standard deviations more than 2^11 places hold.
inline constexpr int tile_keys = 9 * tile_threads;

/// The part of `count` things that one thread does in a row. Its length is odd, which spreads the threads
/// over the banks of the scratch.
struct OwnRun {
  int first, last;

  template <class Member>
  KYBOS_INLINE OwnRun(const Member& team, int count) {
    const int length = ((count + team.team_size() - 1) / team.team_size()) | 1;
    first = smaller(team.team_rank() * length, count);
    last = smaller(first + length, count);
  }
};

/// Writes the places of `count` elements from `first` on, less `origin`, with `fraction_bits` below the
/// point. Those elements are not before segment `low`.
template <class Member, class Keys>
KYBOS_INLINE void load_places(const Member& team, const Keys& keys, const Segments& segments, i64 low,
                              i64 first, int count, i64 origin, int fraction_bits, u64* places) {
  const OwnRun own(team, count);
  if (own.first < own.last) write_keys(keys, first + own.first, own.last - own.first, places + own.first);
  for (int j = own.first; j < own.last; ++low) {
    if (segments.start(low + 1) <= first + j) low = segments.holding(first + j, low + 1);
    const i64 start = segments.start(low);
    const i64 end = segments.start(low + 1);
    const u64 base = static_cast<u64>(start - origin) << fraction_bits;
    const u64 scale = static_cast<u64>(end - start) << fraction_bits;
    for (const auto last = static_cast<int>(smaller<i64>(end - first, own.last)); j < last; ++j)
      places[j] = base + multiply_wide(places[j], scale).high;
  }
  team.team_barrier();
}

/// A counting sort. It calls put(position, j) for each j below `count`, and leaves in `ends` the position
/// after each bin. The order within a bin is not fixed.
template <class Member, class BinOf, class Put>
KYBOS_INLINE void group_by_bin(const Member& team, int count, int bins, u32* ends, const BinOf& bin_of,
                               const Put& put) {
  together(team, bins, [&](int bin) { ends[bin] = 0; });
  together(team, count, [&](int j) { count_in_team(ends + bin_of(j)); });
  const OwnRun own(team, bins);
  u32 sum = 0;
  for (int bin = own.first; bin < own.last; ++bin) sum += ends[bin];
  sum = team.team_scan(sum);
  for (int bin = own.first; bin < own.last; ++bin) {
    const u32 own_count = ends[bin];
    ends[bin] = sum;
    sum += own_count;
  }
  team.team_barrier();
  together(team, count, [&](int j) { put(count_in_team(ends + bin_of(j)), j); });
}

/// Where a bin or a bucket starts, given where each ends.
KYBOS_INLINE u32 start_of_bin(const u32* ends, i64 bin) { return bin > 0 ? ends[bin - 1] : 0; }

}  // namespace kybos::detail
