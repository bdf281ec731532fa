// A logarithm with the same bits everywhere, within 2 ulp.
//
// x = 2^e (1 + f), with 1 + f between sqrt(1/2) and sqrt(2). A float takes a polynomial in f. A double takes
// one in s = f / (2 + f), where log(1 + f) = 2 s + s^3 Q(s^2) and 2 s = f - s f.
#pragma once

#include <kybos/core/detail/lanes.hpp>
#include <kybos/math/detail/log_series.hpp>
#include <kybos/math/detail/polynomial.hpp>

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
    rest = fused(f * f, polynomial<q.size()>(f, q), f);
  } else {
    const V s = f / (f + V(2));
    const V z = s * s;
    rest = fused(s, fused(z, polynomial<q.size()>(z, q), -f), f);
  }
  return fused(e, V(static_cast<T>(0.693147180559945309417)), rest);
}

}  // namespace kybos::detail
