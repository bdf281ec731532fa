// From a draw to a point of one piece of a tabulated density, for scalars and vectors. Nothing here uses
// Kokkos.
#pragma once

#include <kybos/math/detail/two_sum.hpp>

namespace kybos::detail {

/// The left end of a piece. The next knot is its right end.
struct Knot {
  double draws;    // how many of the 2^53 fall in the pieces before
  double x;        // never -0
  double tilt;     // if the piece is linear, this density over the sum of it and the next
  double density;  // as it was given
};

template <bool Linear, class V>
struct DensityPiece {
  V first, last;  // it has the draws from `first` to `last - 1`
  V low, high;
  V tilt;

  /// The share of the width that lies below `draws`, from above `first` to `last`. A linear piece's is the
  /// root of a quadratic, in a form that has no cancellation.
  KYBOS_INLINE V fraction_below(V draws) const { return fraction(draws - first); }

  /// The T that draw k gives, as a double: the middle of k's cell, rounded downwards. The width must be far
  /// from overflow.
  template <Real T>
  KYBOS_INLINE V point(V k) const {
    const V share = fraction((k - first) + V(0.5));
    const V top = step_down_if_negative(V(-1), -(V(0) - high));
    if constexpr (std::is_same_v<T, double>) {
      const HighLow<V> x = two_sum(low, product(share, high - low));
      return smaller(step_down_if_negative(x.low, x.high), top);
    } else {
      // Where floats are subnormal, the conversion still rounds, and must not reach `high`.
      const auto x = as_bits(smaller(fused(share, high - low, low), smaller(top, high - V(0x1p-149))));
      using Bits = std::remove_const_t<decltype(x)>;
      constexpr u64 cut = low_mask(Format<double>::digits - Format<float>::digits);
      return as_real((x + ((Bits(0) - shift_right<63>(x)) & Bits(cut))) & Bits(~cut));
    }
  }

 private:
  KYBOS_INLINE V fraction(V below) const {
    const V all = last - first;
    if constexpr (Linear) {
      const V rest = V(1) - tilt;
      const V mixed = fused(tilt * tilt, all - below, product(rest * rest, below));
      return below / fused(tilt, all, square_root(all * mixed));
    } else {
      return below / all;
    }
  }
};

}  // namespace kybos::detail
