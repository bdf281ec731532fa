// Numbers that are not negative, with a double's precision and an exponent that neither overflows nor
// underflows. Their sums, products and ratios have the same bits everywhere.
#pragma once

#include <kybos/math/interval.hpp>

namespace kybos::detail {

/// x = mantissa * 2^exponent, with a mantissa from 1 to below 2. The default is 0.
struct Normalised {
  double mantissa = 0;
  int exponent = -(1 << 20);

  /// x / 2^unit, which must be below 2^1000. It is 0 where it would be below 2^-1000.
  KYBOS_INLINE double in_units_of(int unit) const {
    return exponent - unit < -1000 ? 0 : settled(mantissa * power_of_two<double>(exponent - unit));
  }
};

/// For a positive, finite number, subnormal ones too.
KYBOS_INLINE Normalised normalised(double x) {
  using F = Format<double>;
  const bool subnormal = as_bits(x) <= F::fraction_mask;
  const u64 bits = as_bits(subnormal ? to_real(as_bits(x)) : x);
  return {as_real((bits & F::fraction_mask) | F::one_bits),
          static_cast<int>(bits >> F::fraction_bits) - F::bias - (subnormal ? 1074 : 0)};
}

/// x * 2^exponent, where x may be 0 too.
KYBOS_INLINE Normalised normalised(double x, int exponent) {
  if (x == 0) return {};
  const Normalised part = normalised(x);
  return {part.mantissa, part.exponent + exponent};
}

/// high - low, for finite numbers in order.
KYBOS_INLINE Normalised distance(double low, double high) {
  return is_finite(high - low) ? normalised(high - low, 0) : normalised(half_difference(high, low), 1);
}

KYBOS_INLINE Normalised operator+(const Normalised& a, const Normalised& b) {
  const int unit = larger(a.exponent, b.exponent);
  return normalised(a.in_units_of(unit) + b.in_units_of(unit), unit);
}

KYBOS_INLINE Normalised operator*(const Normalised& a, const Normalised& b) {
  return normalised(a.mantissa * b.mantissa, a.exponent + b.exponent);
}

/// b must not be 0.
KYBOS_INLINE Normalised operator/(const Normalised& a, const Normalised& b) {
  return normalised(a.mantissa / b.mantissa, a.exponent - b.exponent);
}

}  // namespace kybos::detail
