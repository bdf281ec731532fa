// An exponential function with the same bits everywhere, within 1.5 ulp.
//
// x = e log(2) + r, with |r| <= log(2) / 2. A polynomial gives exp(r), and e is added to its exponent.
#pragma once

#include <kybos/math/detail/polynomial.hpp>
#include <kybos/math/detail/series.hpp>

namespace kybos::detail {

/// For doubles from -708 to 709 and floats from -87 to 88, where the result is a normal number.
template <class V>
KYBOS_INLINE V exp(V x) {
  using T = Lane<V>;
  using F = Format<T>;
  constexpr auto series = exp_series(T{});
  constexpr auto log_2 = static_cast<T>(0x1.62E42FEFA39EFp-1);
  constexpr auto log_2_rest = static_cast<T>(sizeof(T) == 4 ? -0x1.05C61p-29 : 0x1.ABC9E3B39803Fp-56);
  const V unit_ulp(T{1.5} / F::epsilon);  // adding it leaves e in the low bits
  const V shifted = fused(x, V(static_cast<T>(0x1.71547652B82FEp0)), unit_ulp);
  const V e = shifted - unit_ulp;
  const V r = fused(e, V(-log_2_rest), fused(e, V(-log_2), x));
  return as_real(as_bits(fused(polynomial(r, series), r, V(1))) +
                 shift_left(as_bits(shifted), F::fraction_bits));
}

/// exp(x) factor scale, for any x but NaN and any finite scale. It overflows or underflows only if the whole
/// does. A double's factor is between 2^-250 and 2^250 unless x is 0, and a float's is 1.
template <class V>
KYBOS_INLINE V scaled_exp(V x, V factor, V scale) {
  using T = Lane<V>;
  const V value = product(exp(x) * factor, scale);
  const auto far = absolute(x) > V(sizeof(T) == 4 ? 80 : 500);
  if (!any(far)) [[likely]] {
    return value;
  }
  const V reach(sizeof(T) == 4 ? 85 : 700);
  const V root = exp(clamp(x / V(3), -reach, reach));
  const V part = clamp(product(root, factor), V(-Format<T>::max), V(Format<T>::max));
  return where(far, product(part * scale * root, root), value);
}

template <class V>
KYBOS_INLINE V scaled_exp(V x, V scale) {
  return scaled_exp(x, V(1), scale);
}

/// For any x but NaN.
KYBOS_INLINE double exp_of_any(double x) { return scaled_exp(x, 1.0); }

/// exp(x) - 1, for any x but NaN.
KYBOS_INLINE double expm1(double x) {
  return absolute(x) < 0.346 ? product(polynomial(x, exp_series(0.0)), x) : exp_of_any(x) - 1;
}

}  // namespace kybos::detail
