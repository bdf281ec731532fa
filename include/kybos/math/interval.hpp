#pragma once

#include <kybos/core/detail/lanes.hpp>

namespace kybos::detail {

/// Both ends belong to it.
template <class T>
struct Interval {
  T low, high;

  template <class V>
  KYBOS_INLINE V nearest(V x) const {
    return clamp(x, V(low), V(high));
  }
};

/// What T holds of the real line, as numbers of type As.
template <Real T, Real As = T>
KYBOS_INLINE Interval<As> finite_values() {
  return {-As{Format<T>::max}, As{Format<T>::max}};
}

/// The same for a law of positive numbers, which a scale of 0 shrinks to that point.
template <Real T, Real As = T>
KYBOS_INLINE Interval<As> positive_values(As scale) {
  if (scale == 0) return {0, 0};
  return {As{Format<T>::least}, As{Format<T>::max}};
}

/// 1 / x for a positive x, or the largest number if that overflows.
template <Real T>
KYBOS_INLINE T finite_reciprocal(T x) {
  return smaller(1 / x, Format<T>::max);
}

/// (x - y) / 2, for a difference that overflows.
KYBOS_INLINE double half_difference(double x, double y) { return settled(x / 2) - settled(y / 2); }

/// (x - location) / scale, also where the difference overflows.
KYBOS_INLINE double standardised(double x, double location, double scale) {
  const double distance = x - location;
  return is_finite(distance) ? distance / scale : half_difference(x, location) / (scale / 2);
}

/// The part of the way from low to high at which x lies.
KYBOS_INLINE double fraction_of(double x, double low, double high) {
  return is_finite(high - low) ? (x - low) / (high - low)
                               : half_difference(x, low) / half_difference(high, low);
}

}  // namespace kybos::detail
