// Trigonometry with the same bits everywhere.
#pragma once

#include <kybos/math/detail/polynomial.hpp>
#include <kybos/math/detail/series.hpp>

namespace kybos::detail {

inline constexpr double pi = 3.14159265358979323846;

/// A slope, not yet divided out.
template <class V>
struct Slope {
  V rise, run;
};

/// tan(pi (u - 1/2)), for a level u of math/level.hpp. The poles are in the run, u (1 - u), so the rise is a
/// short polynomial and the far tails keep their digits.
template <class Level>
KYBOS_INLINE auto tangent(const Level& u) {
  using V = typename Level::V;
  const V v = u.centred();
  return Slope<V>{product(polynomial(v * v, tan_series(Lane<V>{})), v), product(u.lower(), u.upper())};
}

/// The cosine and the sine of 2 pi (u - 1/2), times a radius of at most 1.
template <class Level, class V>
KYBOS_INLINE Words<V, 2> on_circle(const Level& u, V radius) {
  const Slope<V> half = tangent(u);
  const V scale = radius / fused(half.rise, half.rise, half.run * half.run);
  return {product((half.run - half.rise) * (half.run + half.rise), scale),
          product((half.rise + half.rise) * half.run, scale)};
}

/// atan(rise / run), for doubles and a positive run.
template <class V>
KYBOS_INLINE V arctangent(const Slope<V>& slope) {
  const V rise = absolute(slope.rise);
  const V x = smaller(rise, slope.run) / larger(rise, slope.run);
  const V square = x * x;
  const V angle = fused(square * x, polynomial(square, atan_series(0.0)), x);
  return times_sign(where(rise > slope.run, V(pi / 2) - angle, angle), slope.rise);
}

}  // namespace kybos::detail
