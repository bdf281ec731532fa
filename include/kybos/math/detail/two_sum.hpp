// Sums and products with their rounding errors: Knuth's TwoSum, and its counterpart by a fused multiply-add.
#pragma once

#include <kybos/core/detail/lanes.hpp>

namespace kybos::detail {

/// high is a + b rounded, and high + low is a + b exactly.
template <class V>
KYBOS_INLINE HighLow<V> two_sum(V a, V b) {
  const V sum = a + b;
  const V b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

/// The same for a * b, barring underflow.
template <class V>
KYBOS_INLINE HighLow<V> two_product(V a, V b) {
  const V rounded = product(a, b);
  return {rounded, fused(a, b, -rounded)};
}

}  // namespace kybos::detail
