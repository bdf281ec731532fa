// Lays a comb over the weights, and counts the teeth below each running sum, exactly. With N teeth on a total
// W, tooth j is at (j + u) W / N, for a u from 0 to below 1.
#pragma once

#include <kybos/sampling/detail/weight_sums.hpp>

namespace kybos::detail {

/// Every tooth has u = k / 2^53.
struct EvenComb {
  i64 teeth;
  u64 k;

  KYBOS_INLINE u64 offset(u64 /*tooth*/) const { return k; }
};

/// Each has its own.
struct JitteredComb {
  i64 teeth;
  const u64* ks;

  KYBOS_INLINE u64 offset(u64 tooth) const { return ks[smaller(static_cast<i64>(tooth), teeth - 1)]; }
};

/// Puts the counts of teeth for a run of integer weights.
template <class Comb>
struct CountTeeth {
  RunSums sums;
  Comb comb;
  const u64* values;

  template <class Put>
  KYBOS_FUNCTION void operator()(i64 first, i64 last, Put put) const {
    const Comb copy = comb;  // which the stores cannot alias
    const auto teeth = static_cast<u64>(comb.teeth);
    const u128 total = sums.total();
    // A reciprocal of the total's top bits gives sum * teeth / total, or one less.
    const Total top(total);
    const auto reciprocal = static_cast<u64>((u128{teeth} << 80) / top.rounded);
    u128 sum = sums.before(first / sums.runs.length);
    for (i64 i = first; i < last; ++i) {
      sum += values[i];
      u64 tooth = multiply_wide(static_cast<u64>(sum >> (top.shift & 63)), reciprocal).high >> 16;
      u128 rest = sum * teeth - total * tooth;  // both wrap, but their difference is small
      if (rest >= total) [[unlikely]] {
        rest -= total;
        ++tooth;
      }
      const u64 k = copy.offset(tooth);
      const u128 offset = (u128{k} * static_cast<u64>(total >> 64) << (64 - weighted_bits)) +
                          (u128{k} * static_cast<u64>(total) >> weighted_bits);
      put(i, tooth + (offset < rest ? 1 : 0));
    }
  }
};

/// Replaces each integer weight by the number of teeth below the sum of the weights up to it.
template <class Exec, class Comb>
KYBOS_FUNCTION void count_teeth(const Crew<Exec>& crew, const RunSums& sums, const Comb& comb, u64* values) {
  crew.for_runs(sums.runs, CountTeeth<Comb>{sums, comb, values}, PutAt{{values, 0}});
}

}  // namespace kybos::detail
