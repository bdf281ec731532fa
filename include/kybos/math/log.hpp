// A logarithm with the same bits everywhere, within 2 ulp.
//
// x = 2^e (1 + f), with 1 + f between sqrt(1/2) and sqrt(2). A float takes a polynomial in f. A double takes
// one in s = f / (2 + f), where log(1 + f) = 2 s + s^3 Q(s^2) and 2 s = f - s f.
#pragma once

#include <kybos/core/detail/lanes.hpp>
#include <kybos/math/detail/polynomial.hpp>
#include <kybos/math/detail/series.hpp>

namespace kybos::detail {

/// For positive, normal x.
template <class V>
KYBOS_INLINE V log(V x) {
  using T = Lane<V>;
  using F = Format<T>;
  using Bits = decltype(as_bits(x));
  constexpr auto root_half = static_cast<Unsigned<T>>(sizeof(T) == 4 ? 0x3F3504F3 : 0x3FE6A09E667F3BCD);

  const Bits shifted = as_bits(x) + Bits(F::one_bits - root_half);
  const V f = as_real((shifted & Bits(F::fraction_mask)) + Bits(root_half)) - V(1);
  // The exponent field becomes the fraction of a number whose ulp is 1.
  constexpr T unit_ulp = 1 / F::epsilon;
  const V e =
      as_real(shift_right<F::fraction_bits>(shifted) | Bits(as_bits(unit_ulp))) - V(unit_ulp + F::bias);

  constexpr auto q = log_series(T{});
  V rest;
  if constexpr (sizeof(T) == 4) {
    rest = fused(f * f, polynomial(f, q), f);
  } else {
    const V s = f / (f + V(2));
    const V z = s * s;
    rest = fused(s, fused(z, polynomial(z, q), -f), f);
  }
  return fused(e, V(static_cast<T>(0.693147180559945309417)), rest);
}

/// log(1 + x), for finite x above -1.
template <class V>
KYBOS_INLINE V log1p(V x) {
  const V sum = x + V(1);
  return log(sum) + (x - (sum - V(1))) / sum;
}

/// For any x from 0 to infinity.
KYBOS_INLINE double log_of_any(double x) {
  using F = Format<double>;
  if (x >= F::least_normal) return x > F::max ? x : log(x);
  return x == 0 ? -F::infinity : log(x * 0x1p64) - 44.3614195558364998027;
}

/// log(a / b), also where the quotient would overflow or underflow. At most one of the two may be 0.
KYBOS_INLINE double log_ratio(double a, double b) {
  if (b <= 2 * a && a <= 2 * b) return log1p((a - b) / b);
  const double ratio = a / b;
  return is_normal(ratio) ? log(ratio) : log_of_any(a) - log_of_any(b);
}

}  // namespace kybos::detail
