#pragma once

#include <kybos/core/detail/lanes.hpp>
#include <kybos/core/words.hpp>

namespace kybos::detail {

/// c[0] + c[1] x + ... + c[Terms - 1] x^(Terms - 1). The odd and the even powers above c[0] form two Horner
/// chains in x^2, which halves the latency. The order of operations is part of the stream law.
template <class V, class Coefficient, int Terms>
KYBOS_INLINE V polynomial(V x, const Words<Coefficient, Terms>& c) {
  constexpr int top = (Terms - 1) / 2 * 2;  // the highest even power
  const V square = x * x;
  V odd(c[top - 1]);
  V even(c[top]);
  if constexpr (Terms % 2 == 0) odd = fused(V(c[top + 1]), square, odd);
  KYBOS_UNROLL
  for (int j = top - 3; j > 0; j -= 2) {
    odd = fused(odd, square, V(c[j]));
    even = fused(even, square, V(c[j + 1]));
  }
  return fused(fused(even, x, odd), x, V(c[0]));
}

}  // namespace kybos::detail
