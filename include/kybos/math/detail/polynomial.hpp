#pragma once

#include <kybos/core/detail/lanes.hpp>

namespace kybos::detail {

/// c[0] + c[1] x + ... + c[Terms - 1] x^(Terms - 1). The odd and the even powers above c[0] form two Horner
/// chains in x^2, which halves the latency. The order of operations is part of the stream law.
template <int Terms, class V, class Coefficients>
KYBOS_INLINE V polynomial(V x, const Coefficients& c) {
  static_assert(Terms % 2 == 1);
  const V square = x * x;
  V odd(c[Terms - 2]);
  V even(c[Terms - 1]);
  KYBOS_UNROLL
  for (int j = Terms - 4; j > 0; j -= 2) {
    odd = fused(odd, square, V(c[j]));
    even = fused(even, square, V(c[j + 1]));
  }
  return fused(fused(even, x, odd), x, V(c[0]));
}

}  // namespace kybos::detail
