// Unsigned integers of several 64-bit limbs, for positions in a stream and for the widest ranges.
#pragma once

#include <kybos/core/detail/integers.hpp>
#include <kybos/core/words.hpp>

namespace kybos::detail {

/// The lowest limb comes first. Arithmetic wraps.
template <int N>
struct Wide {
  Words<u64, N> limbs{};

  Wide() = default;

  /// From an integer that is not negative.
  template <Integer T>
  KYBOS_INLINE constexpr explicit Wide(T value) {
    limbs[0] = static_cast<u64>(value);
    if constexpr (N > 1 && sizeof(T) == 16) limbs[1] = static_cast<u64>(value >> 64);
  }

  /// Drops limbs or adds zero ones.
  template <int M>
  KYBOS_INLINE constexpr explicit Wide(const Wide<M>& other) {
    for (int i = 0; i < smaller(N, M); ++i) limbs[i] = other.limbs[i];
  }

  KYBOS_INLINE static constexpr Wide power_of_two(int exponent) {
    Wide power;
    power.limbs[exponent / 64] = u64{1} << (exponent % 64);
    return power;
  }

  /// The low 128 bits.
  KYBOS_INLINE constexpr u128 low() const {
    if constexpr (N == 1) {
      return limbs[0];
    } else {
      return u128{limbs[1]} << 64 | limbs[0];
    }
  }

  KYBOS_INLINE constexpr bool operator==(const Wide& other) const { return limbs == other.limbs; }

  KYBOS_INLINE constexpr bool operator<(const Wide& other) const {
    if constexpr (N <= 2) return low() < other.low();
    bool less = false;
    for (int i = 0; i < N; ++i) less = limbs[i] == other.limbs[i] ? less : limbs[i] < other.limbs[i];
    return less;
  }

  KYBOS_INLINE constexpr Wide operator+(const Wide& other) const {
    if constexpr (N <= 2) return Wide(low() + other.low());
    Wide sum;
    bool carry = false;
    for (int i = 0; i < N; ++i) {
      const u64 partial = limbs[i] + other.limbs[i];
      sum.limbs[i] = partial + u64{carry};
      carry = (u64{partial < limbs[i]} | u64{sum.limbs[i] < partial}) != 0;
    }
    return sum;
  }

  KYBOS_INLINE constexpr Wide operator-(const Wide& other) const {
    if constexpr (N <= 2) return Wide(low() - other.low());
    Wide difference;
    bool borrow = false;
    for (int i = 0; i < N; ++i) {
      const u64 partial = limbs[i] - other.limbs[i];
      difference.limbs[i] = partial - u64{borrow};
      borrow = (u64{limbs[i] < other.limbs[i]} | u64{partial < u64{borrow}}) != 0;
    }
    return difference;
  }

  /// For 0 < count < 64.
  KYBOS_INLINE constexpr Wide operator>>(int count) const {
    Wide shifted;
    for (int i = 0; i < N; ++i) {
      shifted.limbs[i] = limbs[i] >> count | (i + 1 < N ? limbs[i + 1] << (64 - count) : 0);
    }
    return shifted;
  }
};

/// a * b + addend, which always fits.
template <int N, int M>
KYBOS_INLINE constexpr Wide<N + M> multiply_add(const Wide<N>& a, const Wide<M>& b,
                                                const Wide<N>& addend = {}) {
  Wide<N + M> result(addend);
  for (int j = 0; j < M; ++j) {
    u64 carry = 0;
    for (int i = 0; i < N; ++i) {
      const u128 term = u128{a.limbs[i]} * b.limbs[j] + result.limbs[i + j] + carry;
      result.limbs[i + j] = static_cast<u64>(term);
      carry = static_cast<u64>(term >> 64);
    }
    result.limbs[N + j] = carry;
  }
  return result;
}

}  // namespace kybos::detail
