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

/// low + u * span, rounded downwards, for u = k / 2^digits. The span is exact, in two parts, and the sum is carried
/// to twice the precision of T. Nothing may overflow, and span.high must be far from underflow.
template <class T>
struct FlooredGrid {
  T low;
  HighLow<T> span;

  template <class Bits>
  KYBOS_INLINE auto operator()(Bits k) const {
    using V = decltype(to_real(k));
    const V u = to_real(k) * V(Format<T>::epsilon / 2);
    const HighLow<V> part = two_product(u, V(span.high));
    const HighLow<V> sum = two_sum(V(low), part.high);
    const V rest = fused(u, V(span.low), part.low) + sum.low;
    const V nearest = sum.high + rest;
    return if_negative(rest - (nearest - sum.high), next_down(nearest), nearest);
  }
};

/// 1 - u exactly, for u = (2k + 1) / 2^digits.
template <class Bits>
KYBOS_INLINE auto open_unit_complement(Bits k) {
  using F = Format<RealLane<Bits>>;
  using V = decltype(as_real(k));
  return as_real(k ^ Bits(F::one_bits | F::fraction_mask)) - V(1 - F::epsilon / 2);
}

}  // namespace kybos::detail
