// The merging of sorted lists of a row's entries, with a thread for each entry.
#pragma once

#include <kybos/sampling/detail/logit_noise.hpp>
#include <kybos/sampling/detail/logit_order.hpp>
#include <kybos/sampling/detail/logit_tiling.hpp>

namespace kybos::detail {

/// `count` entries, in lists of 2^bits but for the last. Each list has its best first.
template <class Index>
struct SortedLists {
  Index count;
  int bits;

  KYBOS_INLINE Index length() const { return Index{1} << bits; }
  KYBOS_INLINE bool is_one() const { return count <= length(); }

  /// What is left once each 2^fan_bits lists are one, of at most 2^kept_bits entries.
  KYBOS_INLINE SortedLists merged(int fan_bits, int kept_bits) const {
    const int whole = bits + fan_bits;
    const int kept = smaller(whole, kept_bits);
    return {(count >> whole << kept) + smaller(count & ((Index{1} << whole) - 1), Index{1} << kept), kept};
  }

  /// Where entry i is then, or -1.
  template <class Order, class At>
  KYBOS_INLINE Index place(Index i, int fan_bits, int kept_bits, const Order& order, const At& at) const {
    const int whole = bits + fan_bits;
    const int kept = smaller(whole, kept_bits);
    const Index own = i >> bits << bits;
    const Index first = i >> whole << whole;
    const Index last = smaller(first + (Index{1} << whole), count);
    const auto entry = at(i);
    const bool masked = Findings::of(entry.logit).masked;  // such entries are equal, and keep their order
    Index rank = i - own;
    KYBOS_DO_NOT_UNROLL
    for (Index list = first; list < last && rank >> kept == 0; list += length()) {
      Index low = list;
      for (Index high = list == own ? list : smaller(list + length(), last); low < high;) {
        const Index middle = (low + high) >> 1;
        if ((masked && list < own) || order.beats(at(middle), entry)) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      rank += low - list;
    }
    return rank >> kept == 0 ? (i >> whole << kept) + rank : -1;
  }
};

/// Passes that merge each row's lists in memory, eight at a time. The last writes the top k.
template <class G, Real T>
struct ListMerge {
  static constexpr int fan_bits = 3;

  using Shared = NoScratch;

  StreamNoise<G, T> noise;
  IndexMatrix indices;
  i64 columns;
  int kept_bits = LogitTiling::bits_for(k());  // lists keep k entries, rounded up to a power of two
  SortedLists<i64> given{};
  Entry<T>* even = nullptr;  // what such passes read
  Entry<T>* odd = nullptr;
  int pass_count = 0;

  /// Makes room for the lists of strips of a width that is a power of two.
  template <class Memory>
  void expect(Memory& memory, i64 width) {
    given = SortedLists<i64>{columns, LogitTiling::bits_for(width)}.merged(0, kept_bits);
    while (!before(pass_count).is_one()) ++pass_count;
    even = memory.template take<Entry<T>>(entries(0));
    if (pass_count > 1) odd = memory.template take<Entry<T>>(entries(1));
  }

  KYBOS_INLINE i64 k() const { return indices.bytes.columns; }
  KYBOS_INLINE int passes() const { return pass_count; }
  KYBOS_INLINE i64 tiles(int pass) const { return groups_of(entries(pass), tile_slots); }

  /// For columns that count from `first`.
  KYBOS_INLINE RowOrder<T, StreamNoise<G, T>> order(i64 row, i64 first) const {
    return {noise, row * columns + first};
  }

  template <class Member>
  KYBOS_INLINE void run(const Member& team, Shared& /*shared*/, int pass, int number) const {
    const SortedLists<i64> lists = before(pass);
    const i64 first = i64{number} * tile_slots;
    spread(team, static_cast<int>(smaller<i64>(entries(pass) - first, tile_slots)),
           [&](int j) KYBOS_INLINE_LAMBDA {
             const i64 row = (first + j) / lists.count;
             const i64 i = first + j - row * lists.count;
             const Entry<T>* const from = read_by(pass, row);
             const i64 place =
                 lists.place(i, fan_bits, kept_bits, order(row, 0), [from](i64 n) { return from[n]; });
             if (place < 0) return;
             if (pass + 1 < pass_count) {
               read_by(pass + 1, row)[place] = from[i];
             } else if (place < k()) {
               indices.set(row, place, from[i].column);
             }
           });
  }

 private:
  KYBOS_INLINE SortedLists<i64> before(int pass) const { return given.merged(fan_bits * pass, kept_bits); }

  KYBOS_INLINE Entry<T>* read_by(int pass, i64 row) const {
    Entry<T>* const lists = pass % 2 == 0 ? even : odd;
    return lists + row * before(pass).count;
  }

  KYBOS_INLINE i64 entries(int pass) const { return indices.bytes.rows * before(pass).count; }
};

}  // namespace kybos::detail
