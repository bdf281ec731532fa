// From random bits to points of an interval.
#pragma once

#include <kybos/core/detail/lanes.hpp>
#include <kybos/core/words.hpp>
#include <kybos/math/detail/two_sum.hpp>

namespace kybos::detail {

/// start + k * step, where the caller knows that neither operation rounds, so fusing them changes nothing.
template <class T>
struct ExactGrid {
  T start, step;

  template <class Bits>
  KYBOS_INLINE auto operator()(Bits k) const {
    using V = decltype(to_real(k));
    if constexpr (Real<V>) {
      return add_exact_product(to_real(k), step, start);
    } else {
      return fused(to_real(k), V(step), V(start));
    }
  }
};

/// An exact grid times a scale, rounded downwards. The scale must be far from underflow.
template <class T>
struct ScaledGrid {
  ExactGrid<T> grid;
  T scale;

  template <class Bits>
  KYBOS_INLINE auto operator()(Bits k) const {
    using V = decltype(to_real(k));
    const HighLow<V> value = two_product(grid(k), V(scale));
    return step_down_if_negative(value.low, value.high);
  }
};

/// low + (high - low) k / 2^digits, rounded downwards, for any finite bounds.
template <Real T>
KYBOS_OUT_OF_LINE T floor_between(T low, T high, Unsigned<T> k) {
  using F = Format<T>;
  if (k == 0) return low;
  // Huge bounds are scaled down. A bound below 1 beside a huge one matters only by its sign, and stays as it
  // is.
  const int shift = larger(-low, high) > power_of_two<T>(F::bias - F::digits - 4) ? F::digits + 3 : 0;
  const auto times = [&](T bound, Unsigned<T> weight) {
    return two_product(absolute(bound) < 1 ? bound : bound * power_of_two<T>(-shift), to_real(weight));
  };
  const HighLow<T> a = times(low, (Unsigned<T>{1} << F::digits) - k);
  const HighLow<T> b = times(high, k);

  // These four sum to the value exactly. Once carrying changes nothing, the last is the nearest to it, and
  // the one before says on which side it lies.
  Words<T, 4> terms{a.low, b.low, a.high, b.high};
  for (Words<T, 4> before{}; !(before == terms);) {
    before = terms;
    KYBOS_UNROLL
    for (int i = 1; i < 4; ++i) {
      const HighLow<T> sum = two_sum(terms[i], terms[i - 1]);
      terms[i] = sum.high;
      terms[i - 1] = sum.low;
    }
  }
  const T scaled = step_down_if_negative(terms[2], terms[3]);
  const T nearest =
      scaled * power_of_two<T>(shift - F::digits);  // it rounds if subnormal; a zero keeps its sign
  const T lost = add_exact_product(-nearest, power_of_two<T>(F::digits - shift), scaled);
  return settled(step_down_if_negative(lost, nearest));
}

/// The same quickly, from a sum carried to twice the precision of T, which now and then cannot tell which way
/// to round. The bounds must be far from overflow, and their difference far from underflow.
template <class T>
class FlooredGrid {
  using F = Format<T>;

 public:
  template <class V>
  struct Attempt {
    V value;
    V margin;  // negative where the value is in doubt
  };

  KYBOS_INLINE FlooredGrid(T low, T high) : low_(low) {
    const HighLow<T> span = two_sum(high, -low);
    step_ = {span.high * (F::epsilon / 2), span.low * (F::epsilon / 2)};
    // Twice the precision holds the whole sum if the span is a multiple of two ulps of the larger bound.
    const T twice = 2 * larger(-low, high);
    const bool exact = span.low == 0 && (span.high + twice) - twice == span.high;
    relative_error_ = exact ? 0 : F::epsilon;
    underflow_error_ = exact ? 0 : power_of_two<T>(2 - F::bias);
  }

  template <class Bits>
  KYBOS_INLINE auto attempt(Bits k) const {
    using V = decltype(to_real(k));
    const V steps = to_real(k);
    const HighLow<V> part = two_product(steps, V(step_.high));
    const HighLow<V> sum = two_sum(V(low_), part.high);
    const V small = fused(steps, V(step_.low), part.low);
    const V rest = small + sum.low;
    const V nearest = sum.high + rest;
    const V residual = rest - (nearest - sum.high);
    const V error = fused(absolute(small) + absolute(rest), V(relative_error_), V(underflow_error_));
    return Attempt<V>{step_down_if_negative(residual, nearest), absolute(residual) - error};
  }

 private:
  T low_;
  HighLow<T> step_{};
  T relative_error_ = 0, underflow_error_ = 0;
};

/// Point i of n + 1 from first to last: (first (n - i) + last i) / n, carried to twice a double's precision.
class EvenGrid {
 public:
  KYBOS_INLINE EvenGrid(double first, double last, double n) : n_(n), inverse_(1 / larger(n, 1.0)) {
    const double size = larger(absolute(first), absolute(last));
    const int exponent = size > 0x1p900    ? -100
                         : size < 0x1p-800 ? 300
                                           : 0;  // away from overflow and underflow
    first_ = first * power_of_two<double>(exponent);
    last_ = last * power_of_two<double>(exponent);
    scale_ = power_of_two<double>(-exponent);
  }

  template <class V>
  KYBOS_INLINE V operator()(V i) const {
    const HighLow<V> a = two_product(V(first_), V(n_) - i);
    const HighLow<V> b = two_product(V(last_), i);
    const HighLow<V> sum = two_sum(a.high, b.high);
    const V rough = product(sum.high, V(inverse_));
    const V rest = fused(-rough, V(n_), sum.high) + (sum.low + (a.low + b.low));
    return product(fused(rest, V(inverse_), rough), V(scale_));
  }

 private:
  double n_, inverse_;
  double first_ = 0, last_ = 0, scale_ = 1;
};

/// u = (2k + 1) / 2^digits.
template <class Bits>
KYBOS_INLINE auto open_unit(Bits k) {
  using F = Format<RealLane<Bits>>;
  using V = decltype(as_real(k));
  return as_real(k | Bits(F::one_bits)) - V(1 - F::epsilon / 2);
}

/// 1 - u, exactly.
template <class Bits>
KYBOS_INLINE auto open_unit_complement(Bits k) {
  using F = Format<RealLane<Bits>>;
  using V = decltype(as_real(k));
  return as_real(k ^ Bits(F::one_bits | F::fraction_mask)) - V(1 - F::epsilon / 2);
}

/// 2u - 1, exactly.
template <class Bits>
KYBOS_INLINE auto centred_unit(Bits k) {
  using T = RealLane<Bits>;
  using V = decltype(as_real(k));
  return (as_real(k | Bits(as_bits(T{2}))) - V(3)) + V(Format<T>::epsilon);
}

/// Whether k is among the 128 outermost cells at either end of a float's grid, where a tail needs more bits.
template <class Bits>
KYBOS_INLINE auto is_outer_cell(Bits k) {
  return ((k + Bits(128)) & Bits(Format<float>::fraction_mask & ~255U)) == Bits(0);
}

}  // namespace kybos::detail
