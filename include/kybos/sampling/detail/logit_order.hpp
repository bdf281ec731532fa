// The order of a row's entries, and the best k of them. Nothing here uses Kokkos.
#pragma once

#include <kybos/math/detail/two_sum.hpp>
#include <kybos/sampling/detail/logit_job.hpp>

namespace kybos::detail {

/// Entries go by the exact sum of logit and noise, which no offset of the logits can blur. Ties go by random
/// keys, so that they favour no column.
template <Real T, class Noise>
struct RowOrder {
  const Noise& noise;
  i64 first_draw;

  KYBOS_INLINE bool beats(const Entry<T>& a, const Entry<T>& b) const {
    return a.score() != b.score() ? a.score() > b.score() : wins_close_call(noise, first_draw, a, b);
  }

 private:
  // A generator goes by value, since a reference would put it in a GPU's local memory.
  using Passed = std::conditional_t<sizeof(Noise) <= 128, Noise, const Noise&>;

  KYBOS_OUT_OF_LINE static bool wins_close_call(Passed keys, i64 first, Entry<T> a, Entry<T> b) {
    if (a.logit == -Format<T>::infinity) return false;
    const T a_rest = two_sum(a.logit, a.noise).low;
    const T b_rest = two_sum(b.logit, b.noise).low;
    if (a_rest != b_rest) return a_rest > b_rest;
    u64 a_key = 0;
    u64 b_key = 0;
    KYBOS_DO_NOT_UNROLL  // which keeps a GPU's need of registers low
        for (int i = 0; i < 2; ++i) {
      a_key = b_key;
      b_key = keys.tie_key(first + (i == 0 ? a.column : b.column));
    }
    return a_key != b_key ? a_key > b_key : a.column < b.column;
  }
};

/// The best k entries that were offered, as a heap with the worst of them first.
template <Real T, class Noise>
class BestEntries {
 public:
  /// Takes up a list that is such a heap already.
  KYBOS_INLINE BestEntries(const RowOrder<T, Noise>& order, Entry<T>* list, i64 k)
      : order_(order), list_(list), k_(k) {}

  KYBOS_INLINE void clear() {
    for (i64 i = 0; i < k_; ++i) list_[i] = Entry<T>::none();
  }

  /// An entry with a lower score need not be offered. It is above -infinity.
  KYBOS_INLINE T threshold() const { return larger(list_[0].score(), -Format<T>::max); }

  KYBOS_INLINE void offer(const Entry<T>& entry) {
    if (order_.beats(entry, list_[0])) replace_worst(entry, k_);
  }

  /// Empties the heap into a row, best first.
  KYBOS_OUT_OF_LINE void write(IndexMatrix indices, i64 row) {
    for (i64 left = k_ - 1; left >= 0; --left) {
      indices.set(row, left, list_[0].column);
      replace_worst(list_[left], left);
    }
  }

 private:
  KYBOS_OUT_OF_LINE void replace_worst(Entry<T> entry, i64 size) {
    i64 hole = 0;
    for (i64 child = 1; child < size; hole = child, child = 2 * child + 1) {
      if (child + 1 < size) child += order_.beats(list_[child], list_[child + 1]) ? 1 : 0;
      if (!order_.beats(entry, list_[child])) break;
      list_[hole] = list_[child];
    }
    list_[hole] = entry;
  }

  RowOrder<T, Noise> order_;
  Entry<T>* list_;
  i64 k_;
};

}  // namespace kybos::detail
