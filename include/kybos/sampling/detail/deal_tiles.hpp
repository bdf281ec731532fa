// Deals a device's keys into *leaves*: ranges of places that hold no more than a team can sort.
//
// The first pass writes a word for each element to its bucket: the rest of its place above its index. Where
// the buckets are not yet leaves, a second pass lists the *slots* of each leaf's words. A pass first counts.
// Then each team groups a tile by bin in scratch, and reserves room for each group, so that neighbouring
// threads write to neighbouring addresses.
#pragma once

#include <kybos/sampling/detail/crew.hpp>
#include <kybos/sampling/detail/key_tile.hpp>

namespace kybos::detail {

/// A pass has up to 2^10 bins.
inline constexpr int most_digit_bits = 10;

struct Dealt {
  int index_bits = 0;  // which any place fits too
  int leaf_bits = 0;   // a leaf has 2^leaf_bits places
  int fine_bits = 0;   // and a bucket 2^fine_bits leaves
  u64* words = nullptr;
  u32* slots = nullptr;  // not written unless there is a second pass
  u32* leaf_ends = nullptr;

  /// Whether two passes are enough.
  static bool suits(i64 size, int leaf_bits) { return size >> (leaf_bits + 2 * most_digit_bits) == 0; }

  KYBOS_INLINE u64 index_mask() const { return low_mask(index_bits); }
};

/// The elements that a team deals in a pass, and the first of its counters.
struct DealtShare {
  u32 first, last;
  i64 counters;
};

template <class Keys>
struct FirstPass {
  Keys keys;
  Segments segments;
  Dealt out;
  int bins;

  i64 teams() const { return groups_of(segments.size, tile_keys); }

  KYBOS_INLINE DealtShare share(i64 team) const {
    return {static_cast<u32>(team * tile_keys),
            static_cast<u32>(smaller((team + 1) * tile_keys, segments.size)), 0};
  }

  template <class Member>
  KYBOS_INLINE void load(const Member& team, u32 first, int count, u64* places) const {
    load_places(team, keys, segments, 0, first, count, 0, 64 - out.index_bits, places);
  }

  KYBOS_INLINE int digit_bits() const { return out.index_bits - out.leaf_bits - out.fine_bits; }
  KYBOS_INLINE u32 bin(u64 place) const { return static_cast<u32>(place >> 32) >> (32 - digit_bits()); }

  KYBOS_INLINE void write(u32 to, u32 index, u64 place) const {
    out.words[to] = (place << digit_bits() & ~out.index_mask()) | index;
  }
};

struct SecondPass {
  Dealt out;
  const u32* bucket_ends;
  i64 buckets;
  int bins = 1 << out.fine_bits;
  /// Of a bucket. They nearly always fit a tile each.
  int parts = static_cast<int>(groups_of(i64{33} << (out.leaf_bits + out.fine_bits - 5), tile_keys));

  i64 teams() const { return buckets * parts; }

  KYBOS_INLINE DealtShare share(int team) const {
    const int bucket = team / parts;
    const u32 first = start_of_bin(bucket_ends, bucket);
    const u32 count = bucket_ends[bucket] - first;
    const u32 length = count / static_cast<u32>(parts) + 1;
    const u32 before = length * static_cast<u32>(team % parts);
    return {first + smaller(before, count), first + smaller(before + length, count), i64{bucket} * bins};
  }

  template <class Member>
  KYBOS_INLINE void load(const Member& team, u32 first, int count, u64* words) const {
    const u64* const from = out.words + first;
    together_loading<9>(
        team, count, [&](int j) { return from[j]; }, [&](int j, u64 word) { words[j] = word; });
  }

  KYBOS_INLINE u32 bin(u64 word) const { return static_cast<u32>(word >> 32) >> (32 - out.fine_bits); }
  KYBOS_INLINE void write(u32 to, u32 slot, u64 /*word*/) const { out.slots[to] = slot; }
};

/// Adds each tile's counts to the counters. If it is `Writing`, they held the starts, and it moves the
/// elements.
template <class Pass, bool Writing>
struct DealTiles {
  struct Shared {
    u64 words[tile_keys];
    u32 counts[1 << most_digit_bits];
    u32 shifts[Writing ? 1 << most_digit_bits : 1];  // from a position in the tile to one in the output
    std::uint16_t grouped[Writing ? tile_keys : 1];
  };

  static constexpr unsigned most_registers = 64;

  Pass pass;
  u32* all_counters;

  template <class Member>
  KYBOS_INLINE void operator()(const Member& team, Shared& tile) const {
    const DealtShare share = pass.share(team.league_rank());
    for (u32 first = share.first; first < share.last; first += tile_keys) {
      const auto count = static_cast<int>(smaller<u32>(share.last - first, tile_keys));
      pass.load(team, first, count, tile.words);
      if constexpr (Writing) {
        write(team, tile, first, count, all_counters + share.counters);
      } else {
        tally(team, tile, count, all_counters + share.counters);
      }
    }
  }

 private:
  template <class Member>
  KYBOS_INLINE void tally(const Member& team, Shared& tile, int count, u32* counters) const {
    together(team, pass.bins, [&](int bin) { tile.counts[bin] = 0; });
    together(team, count, [&](int j) { count_in_team(tile.counts + pass.bin(tile.words[j])); });
    together(team, pass.bins, [&](int bin) {
      if (tile.counts[bin] > 0) Kokkos::atomic_add(counters + bin, tile.counts[bin]);
    });
  }

  template <class Member>
  KYBOS_INLINE void write(const Member& team, Shared& tile, u32 first, int count, u32* cursors) const {
    group_by_bin(
        team, count, pass.bins, tile.counts, [&](int j) { return pass.bin(tile.words[j]); },
        [&](u32 position, int j) { tile.grouped[position] = static_cast<std::uint16_t>(j); });
    together(team, pass.bins, [&](int bin) {
      const u32 start = start_of_bin(tile.counts, bin);
      if (tile.counts[bin] > start)
        tile.shifts[bin] = Kokkos::atomic_fetch_add(cursors + bin, tile.counts[bin] - start) - start;
    });
    together(team, count, [&](int position) {
      const u32 j = tile.grouped[position];
      pass.write(tile.shifts[pass.bin(tile.words[j])] + static_cast<u32>(position), first + j, tile.words[j]);
    });
  }
};

/// The counters go from 0 to the end of each bin.
template <class Exec, class Pass>
void run_pass(const Crew<Exec>& crew, const Pass& pass, u32* counters, i64 count) {
  crew.for_teams(pass.teams(), DealTiles<Pass, false>{pass, counters});
  crew.scan(counters, count);
  crew.for_teams(pass.teams(), DealTiles<Pass, true>{pass, counters});
}

/// For more elements than a leaf has places. `slots` has room for one each.
template <class Exec, class Keys>
Dealt deal_into_leaves(Crew<Exec>& crew, const Keys& keys, const Segments& segments, int leaf_bits,
                       u32* slots) {
  const i64 leaves = groups_of(segments.size, i64{1} << leaf_bits);
  // With more bins than this, a tile's groups would not fill a sector of memory each.
  const int fine_bits = leaves <= 512 ? 0 : bit_length(static_cast<u64>(leaves - 1)) / 2;
  const i64 buckets = groups_of(leaves, i64{1} << fine_bits);
  u64* const words = crew.template take<u64>(segments.size);
  u32* const bucket_ends = crew.template take_counters<u32>(buckets + (buckets << fine_bits));
  const Dealt out{bit_length(static_cast<u64>(segments.size)), leaf_bits, fine_bits, words, slots,
                  bucket_ends + (fine_bits > 0 ? buckets : 0)};
  run_pass(crew, FirstPass<Keys>{keys, segments, out, static_cast<int>(buckets)}, bucket_ends, buckets);
  if (fine_bits > 0)
    run_pass(crew, SecondPass{out, bucket_ends, buckets}, out.leaf_ends, buckets << fine_bits);
  return out;
}

}  // namespace kybos::detail
