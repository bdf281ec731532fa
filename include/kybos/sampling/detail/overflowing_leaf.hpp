// Sorts a leaf that overflows the tile, where it lies. Only uneven or repeated keys are likely to make one.
#pragma once

#include <kybos/sampling/detail/leaf_tile.hpp>

namespace kybos::detail {

template <class Keys>
class OverflowingLeaf {
 public:
  KYBOS_INLINE OverflowingLeaf(const Keys& keys, const Dealt& dealt, u32 first, int count)
      : keys_(keys), dealt_(dealt), slots_(dealt.slots + first), first_(first), count_(count) {}

  /// It ends in a barrier. The leaf comes out empty if the call is sure to fail.
  template <class Member>
  KYBOS_INLINE SortedLeaf sort(const Member& team) const {
    if (dealt_.fine_bits == 0)
      together(team, count_, [&](int j) { slots_[j] = first_ + static_cast<u32>(j); });
    if constexpr (requires { keys_.reports_repeat(0, 0); }) {
      if (has_repeat(team)) return {first_, 0, slots_};
    }
    sort_slots(team);
    if constexpr (compares) {
      together(team, count_, [&](int j) { slots_[j] = index(j); });
    } else {
      settle_ties(team);
    }
    return {first_, count_, slots_};
  }

 private:
  static constexpr bool compares = requires(const Keys& keys) { keys.precedes(0, 0); };

  KYBOS_INLINE u64 word(int j) const { return dealt_.words[slots_[j]]; }
  KYBOS_INLINE u32 index(int j) const { return static_cast<u32>(word(j) & dealt_.index_mask()); }
  KYBOS_INLINE bool tie(int a, int b) const { return (word(a) ^ word(b)) <= dealt_.index_mask(); }

  KYBOS_INLINE bool precedes(int a, int b) const {
    if constexpr (compares) {
      if (tie(a, b)) return keys_.precedes(index(a), index(b));
    }
    return word(a) < word(b);
  }

  /// A leaf that repeats have made large nearly always has two of them side by side.
  template <class Member>
  KYBOS_INLINE bool has_repeat(const Member& team) const {
    int repeats = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, count_ - 1),
        [&](int j, int& sum) {
          sum += tie(j, j + 1) && keys_.reports_repeat(index(j), index(j + 1)) ? 1 : 0;
        },
        repeats);
    return repeats > 0;
  }

  /// Batcher's bitonic sort, in the form whose comparisons all ascend, and which so takes any length.
  template <class Member>
  KYBOS_INLINE void sort_slots(const Member& team) const {
    for (int top = 0; (count_ - 1) >> top != 0; ++top) {
      for (int bit = top; bit >= 0; --bit) {
        const int flip = bit == top ? static_cast<int>(low_mask(top + 1)) : 1 << bit;
        together(team, count_, [&](int j) {
          if (const int other = j ^ flip; j < other && other < count_ && precedes(other, j))
            exchange_values(slots_[j], slots_[other]);
        });
      }
    }
  }

  KYBOS_INLINE int end_of_tie(int j, int limit) const {
    while (j > 0 && j < limit && tie(j, j - 1)) ++j;
    return j;
  }

  /// Each thread takes the runs of ties that start in its part, and turns their slots into indices.
  template <class Member>
  KYBOS_INLINE void settle_ties(const Member& team) const {
    const OwnRun own(team, count_);
    int from = end_of_tie(own.first, own.last);
    const int last = from < own.last ? end_of_tie(own.last, count_) : from;
    team.team_barrier();
    while (from < last) {
      const int to = end_of_tie(from + 1, last);
      for (int j = from; j < to; ++j) slots_[j] = index(j);
      if (to - from > 1) settle_indices(keys_, slots_ + from, static_cast<u32>(to - from));
      from = to;
    }
    team.team_barrier();
  }

  const Keys& keys_;
  const Dealt& dealt_;
  u32* slots_;
  u32 first_;
  int count_;
};

}  // namespace kybos::detail
