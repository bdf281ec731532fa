// Exact sums of weights.
//
// Each weight becomes an integer, on the scale that puts the largest between 2^62 and 2^63. Sums of those
// take 128 bits and never round, so no order of adding can change them.
#pragma once

#include <kybos/math/detail/with_fma.hpp>
#include <kybos/sampling/detail/normalised.hpp>
#include <kybos/sampling/detail/weights.hpp>

namespace kybos::detail {

/// The bits of a weighted draw.
inline constexpr int weighted_bits = 53;

/// A draw picks the first running sum above this.
KYBOS_INLINE u64 weighted_target(u64 k, u64 total) {
  return multiply_wide(k << (64 - weighted_bits), total).high;
}

/// How many of the 2^53 draws have a target below a running sum. The total must not be 0.
KYBOS_FUNCTION u64 draws_below(u64 sum, u64 total) {
  return static_cast<u64>(((u128{sum} << weighted_bits) + total - 1) / total);
}

/// The last draw k with k / 2^53 < u, or else the first.
KYBOS_INLINE u64 last_draw_below(double u) {
  return larger<u64>(to_integer(Kokkos::ceil(u * 0x1p53)), 1) - 1;
}

/// Weights as integers.
template <class W>
class ScaledWeights {
  using Item = typename W::Item;

 public:
  /// Valid weights, of which one is positive.
  KYBOS_INLINE ScaledWeights(const W& weights, double largest) : weights_(weights), scale_{settled(largest)} {
    if constexpr (!W::logarithmic) {
      const int shift = 62 - normalised(largest).exponent;
      scale_.first = power_of_two<double>(shift / 2);
      scale_.second = power_of_two<double>(shift - shift / 2);
    }
  }

  KYBOS_INLINE i64 size() const { return weights_.size(); }
  KYBOS_INLINE const auto& elements() const { return weights_.elements; }

  KYBOS_INLINE u64 operator[](i64 i) const {
    const double value = weights_[i];
    if constexpr (W::logarithmic) {
      return with_fma([](WeightScale scale, double x) { return scale.of_log(x); }, scale_, settled(value));
    } else if constexpr (!is_wide) {
      return scale_.of_weight(value);
    } else if constexpr (Integer<Item>) {  // in parts that doubles hold exactly
      u64 sum = 0;
      for (int low = 0; low < width<Item>; low += 48)
        sum += scale_.of_weight(
            static_cast<double>(magnitude(weights_.elements[i]) & Unsigned<Item>{low_mask(48)} << low));
      return sum;
    } else {
      return scale_.of_weight(value) +
             scale_.of_weight(static_cast<double>(weights_.elements[i] - static_cast<Item>(value)));
    }
  }

  /// Calls put(i, integer) for a stretch, in order, and returns its sum. A copy of `put` does each chunk,
  /// since that can stay in registers.
  template <class Put>
  KYBOS_INLINE u128 for_each(i64 first, i64 last, Put& put) const {
    u128 total = 0;
    if constexpr (!is_wide) {
      first = weights_.by_kernels(
          first, last, [&](const SamplingKernels& kernels, i64 at, int count, const double* values) {
            alignas(64) u64 integers[weight_chunk];
            total += (W::logarithmic ? kernels.scale_logs : kernels.scale_weights)(scale_, values, count,
                                                                                   integers);
            Put copy = put;
            for (int j = 0; j < count; ++j) copy(at + j, integers[j]);
            put = copy;
            return true;
          });
    }
    for (i64 i = first; i < last; ++i) {
      const u64 integer = (*this)[i];
      put(i, integer);
      total += integer;
    }
    return total;
  }

  KYBOS_INLINE u128 sum(i64 first, i64 last) const {
    Ignore ignore;
    return for_each(first, last, ignore);
  }

  /// The first index from `first` on whose running sum from there exceeds the target, or else the last.
  KYBOS_FUNCTION i64 find(i64 first, u128 target) const {
    u128 sum = 0;
    if (size() - first <= 16) {  // a few more steps cost less than a branch that cannot be predicted
      for (i64 i = first; i + 1 < size(); ++i) first += (sum += (*this)[i]) <= target ? 1 : 0;
      return first;
    }
    while (first + 1 < size() && (sum += (*this)[first]) <= target) ++first;
    return first;
  }

 private:
  /// Whether a double may not hold a weight.
  static constexpr bool is_wide =
      !W::logarithmic && (sizeof(Item) > 8 || (Integer<Item> && sizeof(Item) == 8));

  struct Ignore {
    KYBOS_INLINE void operator()(i64 /*i*/, u64 /*integer*/) const {}
  };

  W weights_;
  WeightScale scale_;
};

/// Checks and scales weights in the calling thread.
template <class W>
KYBOS_INLINE ScaledWeights<W> checked_and_scaled(const char* call, const W& weights) {
  return {weights, W::checked_largest(call, weights(0, weights.size()))};
}

/// The draws compare sums without their low `shift` bits, which leaves a total of 62 bits.
struct Total {
  int shift;
  u64 rounded;  // upwards, so that a draw exactly on a sum is not taken for one below it

  KYBOS_INLINE explicit Total(u128 exact)
      : shift(larger(bit_length(static_cast<u64>(exact >> 62)), 1)),
        rounded(static_cast<u64>((exact - 1) >> (shift & 63)) + 1) {}

  /// The largest exact sum that draw k passes over.
  KYBOS_INLINE u128 exact_target(u64 k) const {
    return (u128{weighted_target(k, rounded) + 1} << (shift & 63)) - 1;
  }
};

/// The sum before each run of weights and, after those, the total.
struct RunSums {
  Runs runs;
  Wide<2>* sums;

  KYBOS_INLINE u128 before(i64 run) const { return sums[run].low(); }
  KYBOS_INLINE u128 total() const { return before(runs.count()); }
};

template <class W>
struct SumRuns {
  ScaledWeights<W> weights;
  RunSums out;

  KYBOS_FUNCTION void operator()(i64 first_run, i64 last_run) const {
    for (i64 run = first_run; run < last_run; ++run)
      set(run, weights.sum(out.runs.first(run), out.runs.last(run)));
  }

  /// One run, whose integers are kept.
  template <class Put>
  KYBOS_FUNCTION void operator()(i64 first, i64 last, Put put) const {
    set(first / out.runs.length, weights.for_each(first, last, put));
  }

 private:
  KYBOS_INLINE void set(i64 run, u128 sum) const {
    out.sums[run] = Wide<2>(sum);
    if (out.runs.last(run) == out.runs.size) out.sums[run + 1] = Wide<2>();
  }
};

/// It keeps the weights' integers, if it is given a place for them.
template <class Exec, class W, OneOf<u64*, std::nullptr_t> Kept = std::nullptr_t>
KYBOS_FUNCTION RunSums sum_runs(Crew<Exec>& crew, const ScaledWeights<W>& weights, const Runs& runs,
                                [[maybe_unused]] Kept kept = nullptr) {
  const RunSums out{runs, crew.template take<Wide<2>>(runs.count() + 1)};
  if constexpr (std::is_pointer_v<Kept>) {
    crew.for_runs(runs, SumRuns<W>{weights, out}, PutAt{{kept, 0}});
  } else {
    crew.for_runs(crew.runs(runs.count(), 1), SumRuns<W>{weights, out});
  }
  crew.scan(out.sums, runs.count() + 1);
  return out;
}

}  // namespace kybos::detail
