// An offset among s values is floor(k s / 2^K), with K = 64 up to s = 2^32, 128 up to 2^64, and 192 above.
// There is no rejection: the probabilities differ by a factor of at most 1 + 1 / floor(2^K / s).
#pragma once

#include <kybos/core/detail/wide.hpp>

namespace kybos::detail {

/// Uniform on 0 to `last`, so that s may be the size of the whole unsigned type U.
template <class U>
struct Offsets {
  using result_type = U;
  U last = 0;

  KYBOS_INLINE constexpr int bits() const { return below<32>() ? 64 : below<64>() ? 128 : 192; }

  template <class Source>
  KYBOS_INLINE U sample(Source& source) const {
    if (below<32>()) return static_cast<U>(u128{source.take(64)} * (static_cast<u64>(last) + 1) >> 64);
    if constexpr (sizeof(U) > 8) {
      if (!below<64>()) return scaled<2>(source);
    }
    return scaled<1>(source);
  }

  /// Whether `last` is below 2^Exponent.
  template <int Exponent>
  KYBOS_INLINE constexpr bool below() const {
    if constexpr (width<U> <= Exponent) {
      return true;
    } else {
      return last >> Exponent == 0;
    }
  }

 private:
  template <int N, class Source>
  KYBOS_INLINE U scaled(Source& source) const {
    Wide<N + 1> k;
    KYBOS_UNROLL
    for (int i = N; i >= 0; --i) k.limbs[i] = source.take(64);
    const Wide<2 * N + 1> product = multiply_add(k, Wide<N>(last), k);
    Wide<N> top;
    for (int i = 0; i < N; ++i) top.limbs[i] = product.limbs[N + 1 + i];
    return static_cast<U>(top.low());
  }
};

}  // namespace kybos::detail
