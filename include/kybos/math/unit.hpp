// From random bits to points of an interval.
#pragma once

#include <kybos/core/detail/lanes.hpp>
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
      return to_real(k) * step + start;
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

/// low + k * step, rounded downwards. The step is exact, in two parts, and the sum is carried to twice the
/// precision of T. Nothing may overflow, and step.high must be far from underflow.
template <class T>
struct FlooredGrid {
  T low;
  HighLow<T> step;

  template <class Bits>
  KYBOS_INLINE auto operator()(Bits k) const {
    using V = decltype(to_real(k));
    const V steps = to_real(k);
    const HighLow<V> part = two_product(steps, V(step.high));
    const HighLow<V> sum = two_sum(V(low), part.high);
    const V rest = fused(steps, V(step.low), part.low) + sum.low;
    const V nearest = sum.high + rest;
    return step_down_if_negative(rest - (nearest - sum.high), nearest);
  }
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

/// 1 - u exactly, for u = (2k + 1) / 2^digits.
template <class Bits>
KYBOS_INLINE auto open_unit_complement(Bits k) {
  using F = Format<RealLane<Bits>>;
  using V = decltype(as_real(k));
  return as_real(k ^ Bits(F::one_bits | F::fraction_mask)) - V(1 - F::epsilon / 2);
}

}  // namespace kybos::detail
