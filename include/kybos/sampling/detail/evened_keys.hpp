// Orders a list of candidates, whose keys may be spread in any way.
//
// Some of the keys cut the rest into cells. A histogram of more of them gives each cell its share of an even
// scale, and within a cell a key's place is interpolated.
#pragma once

#include <kybos/sampling/detail/shortlist_tiles.hpp>

namespace kybos::detail {

template <class Exec, class Keys>
struct EvenedKeys {
  using Key = typename Keys::Key;
  static constexpr bool roughly_even = true;

  Keys keys;
  Candidates<Key> found;
  i64 cells = 1;           // a power of two
  Key* cuts = nullptr;     // where each cell but the first starts
  i64 samples = 1;         // in the histogram
  u64* edges = nullptr;    // the count of those before each cell
  u64 scale = 0xFFFFFFFF;  // from such a count to a fraction of 2^32

  KYBOS_INLINE u64 operator()(i64 j) const { return evened(found.list[j].key, cell(found.list[j].key)); }

  /// The searches go in step, so that their latencies overlap.
  KYBOS_FUNCTION void write(i64 first, int count, u64* out) const
    requires(!Tiled<Exec>)
  {
    const EvenedKeys even = *this;  // which the stores cannot alias
    const Candidate<Key>* const list = found.list + first;
    for (int j = 0; j < count; ++j) out[j] = 0;
    for (i64 step = cells / 2; step > 0; step /= 2) {
      for (int j = 0; j < count; ++j)
        out[j] = static_cast<u64>(even.narrowed(static_cast<i64>(out[j]), step, list[j].key));
    }
    for (int j = 0; j < count; ++j) out[j] = even.evened(list[j].key, static_cast<i64>(out[j]));
  }

  KYBOS_INLINE u64 evened(const Key& key, i64 c) const {
    const Key low = c > 0 ? cuts[c] : found.haul.lowest;
    const u128 span = ((c + 1 < cells ? cuts[c + 1] : found.haul.highest) - low).low();
    const auto top = static_cast<u64>(span >> 64);
    const int shift = top != 0 ? 32 + bit_length(top) : bit_length(static_cast<u64>(span) >> 32);
    const u64 fraction = to_integer(0x1p32 * to_real(static_cast<u64>((key - low).low() >> shift)) /
                                    to_real(static_cast<u64>(span >> shift) + 1));
    if (cells == 1) return fraction * scale;
    // Each cell counts one more, so that the keys of one which the histogram missed do not tie.
    return (((edges[c] + static_cast<u64>(c)) << 32) + fraction * (edges[c + 1] - edges[c] + 1)) * scale;
  }

  template <class T, class IndexOf>
  KYBOS_FUNCTION void settle(T* items, i64 count, const IndexOf& index_of) const {
    const Candidate<Key>* const list = found.list;
    if constexpr (Keys::weighted) {
      sort_few(items, count, [list, index_of](T a, T b) { return list[index_of(a)] < list[index_of(b)]; });
    } else {
      keys.settle(items, count, [list, index_of](T item) { return list[index_of(item)].index; });
    }
  }

  KYBOS_INLINE bool precedes(i64 a, i64 b) const
    requires Keys::weighted
  {
    return found.list[a] < found.list[b];
  }

  /// One step of the search for a key's cell.
  KYBOS_INLINE i64 narrowed(i64 c, i64 step, const Key& key) const {
    return c + (step & -i64{!(key < cuts[c + step])});
  }

  KYBOS_INLINE i64 cell(const Key& key) const {
    i64 c = 0;
    for (i64 step = cells / 2; step > 0; step /= 2) c = narrowed(c, step, key);
    return c;
  }

  /// Sorts the cuts, by counting those below each.
  struct Cut {
    EvenedKeys even;

    KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
      const i64 stride = even.found.haul.count / even.cells;
      for (i64 j = first; j < last; ++j) {
        const Candidate<Key> own = even.found.list[one_of_stretch(j, stride)];
        i64 below = 0;
        for (i64 i = 0; i < even.cells; ++i)
          below += even.found.list[one_of_stretch(i, stride)] < own ? 1 : 0;
        even.cuts[below] = own.key;
      }
    }
  };

  struct Count {
    EvenedKeys even;

    KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
      const i64 stride = even.found.haul.count / even.samples;
      for (i64 j = first; j < last; ++j)
        Crew<Exec>::add(even.edges + even.cell(even.found.list[one_of_stretch(j, stride)].key), 1);
    }
  };
};

/// Where in the list the first `wanted` candidates are, in scratch.
KYBOS_ALLOW_HOST_TYPES
template <class Exec, class Keys>
KYBOS_FUNCTION const u64* order_candidates(Crew<Exec>& crew, const Keys& keys,
                                           const Candidates<typename Keys::Key>& found, i64 wanted) {
  using Evened = EvenedKeys<Exec, Keys>;
  const i64 count = found.haul.count;
  if constexpr (Tiled<Exec> && Keys::weighted) {
    if (count <= tile_keys) return rank_candidates(crew, found.list, count);
  }
  Evened even{keys, found};
  if (count >= (Tiled<Exec> ? tile_keys + 1 : 64)) {
    even.cells = i64{1} << smaller(bit_length(static_cast<u64>(count)) / 3 + 1, 10);
    even.cuts = crew.template take<typename Keys::Key>(even.cells);
    even.samples = count / groups_of(count, 64 * even.cells);
    even.edges = crew.take_counters(even.cells + 1);
    even.scale /= static_cast<u64>(even.samples + even.cells);
    crew.for_runs(crew.runs(even.cells, 64), typename Evened::Cut{even});
    crew.for_runs(crew.runs(even.samples, even.samples), typename Evened::Count{even});
    crew.scan(even.edges, even.cells + 1);
  }
  return ordered(crew, even, {count}, wanted);
}

}  // namespace kybos::detail
