// The operations that cores and transforms are written in, for one scalar. src/vector/pack-inl.hpp gives the
// same names to vectors, so each formula stands once.
//
// Compilers fuse a * b + c at will, which changes the bits. So a product that may be added to, here or in the
// caller, is made with product(), and a parameter from the caller goes through settled().
#pragma once

#include <kybos/core/detail/integers.hpp>
#include <kybos/core/detail/refuse_fast_math.hpp>

#include <cmath>
#include <cstring>
#include <limits>

namespace kybos::detail {

template <class V>
struct LaneTraits {
  using Lane = V;
};

template <class V>
  requires requires { typename V::Lane; }
struct LaneTraits<V> {
  using Lane = typename V::Lane;
};

/// The type of one lane of V, which is a scalar or a vector.
template <class V>
using Lane = typename LaneTraits<V>::Lane;

/// The float or double that is as wide as a lane of V.
template <class V>
using RealLane = std::conditional_t<sizeof(Lane<V>) == 4, float, double>;

/// Facts about float and double, as constants that device code may read.
template <Real T>
struct Format {
  static constexpr int digits = std::numeric_limits<T>::digits;
  static constexpr int fraction_bits = digits - 1;
  static constexpr Unsigned<T> fraction_mask = (Unsigned<T>{1} << fraction_bits) - 1;
  static constexpr int bias = std::numeric_limits<T>::max_exponent - 1;
  static constexpr Unsigned<T> one_bits = Unsigned<T>{bias} << fraction_bits;
  static constexpr T epsilon = std::numeric_limits<T>::epsilon();
  static constexpr T max = std::numeric_limits<T>::max();
  static constexpr T least_normal = std::numeric_limits<T>::min();
  static constexpr T least = std::numeric_limits<T>::denorm_min();
  static constexpr T infinity = std::numeric_limits<T>::infinity();
};

template <class W>
struct HighLow {
  W high, low;
};

template <OneOf<u32, u64> W>
KYBOS_INLINE HighLow<W> multiply_wide(W a, W b) {
  const auto full = static_cast<UnsignedOfSize<2 * sizeof(W)>>(a) * b;
  return {static_cast<W>(full >> width<W>), static_cast<W>(full)};
}

/// The product of the low halves.
KYBOS_INLINE u64 multiply_halves(u64 a, u64 b) { return (a & 0xFFFFFFFF) * (b & 0xFFFFFFFF); }

/// Callers put the operand that is ready last first.
template <OneOf<u32, u64> W>
KYBOS_INLINE W xor3(W a, W b, W c) {
  return a ^ (b ^ c);
}

template <int By, OneOf<u32, u64> W>
KYBOS_INLINE W rotate_left(W word) {
  return word << By | word >> (width<W> - By);
}

template <int By, OneOf<u32, u64> W>
KYBOS_INLINE W shift_right(W word) {
  return word >> By;
}

template <OneOf<u32, u64> W>
KYBOS_INLINE W shift_right(W word, int by) {
  return word >> by;
}

template <OneOf<u32, u64> W>
KYBOS_INLINE W shift_left(W word, int by) {
  return word << by;
}

/// The top bit, copied to all.
template <OneOf<u32, u64> W>
KYBOS_INLINE W spread_sign(W word) {
  return W{0} - (word >> (width<W> - 1));
}

template <Real T>
KYBOS_INLINE Unsigned<T> as_bits(T value) {
  Unsigned<T> bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

template <OneOf<u32, u64> W>
KYBOS_INLINE RealLane<W> as_real(W bits) {
  RealLane<W> value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

/// For integers that the real type holds exactly.
template <OneOf<u32, u64> W>
KYBOS_INLINE RealLane<W> to_real(W integer) {
  return static_cast<RealLane<W>>(static_cast<std::make_signed_t<W>>(integer));
}

/// Towards 0, in two's complement, for a magnitude below 2^63.
KYBOS_INLINE u64 to_integer(double value) { return static_cast<u64>(static_cast<i64>(value)); }

KYBOS_INLINE float fused(float a, float b, float c) { return ::fmaf(a, b, c); }
KYBOS_INLINE double fused(double a, double b, double c) { return ::fma(a, b, c); }

KYBOS_INLINE float square_root(float value) { return ::sqrtf(value); }
KYBOS_INLINE double square_root(double value) { return ::sqrt(value); }
KYBOS_INLINE float round_down(float value) { return ::floorf(value); }
KYBOS_INLINE double round_down(double value) { return ::floor(value); }

/// A comparison of lanes gives a mask, which for one scalar is a bool. Masks combine with &&, || and !.
template <class V>
using MaskOf = decltype(V() < V());

KYBOS_INLINE bool any(bool mask) { return mask; }

/// Without a branch, which random data would defeat.
template <OneOf<u32, u64> W>
KYBOS_INLINE W where(bool mask, W chosen, W otherwise) {
  return otherwise ^ ((chosen ^ otherwise) & (W{0} - W{mask}));
}

template <Real T>
KYBOS_INLINE T where(bool mask, T chosen, T otherwise) {
  return as_real(where(mask, as_bits(chosen), as_bits(otherwise)));
}

/// The value, but scalar code's `function(args...)` in the lanes of the mask, which should be rare.
template <class T, class F, class... Args>
KYBOS_INLINE T patched(bool mask, T value, const F& function, Args... args) {
  if (mask) [[unlikely]] {
    return function(args...);
  }
  return value;
}

/// Where test < 0, the largest number below the value, which must then be finite and not +0. Elsewhere the
/// value.
template <Real T>
KYBOS_INLINE T step_down_if_negative(T test, T value) {
  const Unsigned<T> bits = as_bits(value);
  return as_real(bits - (spread_sign(bits) | 1U) * Unsigned<T>{test < 0});
}

/// a * b, rounded, in a form that cannot be fused with a later addition. A zero comes out positive.
template <class V>
KYBOS_INLINE V product(V a, V b) {
  return fused(a, b, V(0));
}

/// The value, rounded even if the caller computed it as a product. A zero comes out positive.
template <Real T>
KYBOS_INLINE T settled(T value) {
#ifdef __CUDA_ARCH__
  // It clears the sign of -0 alone. Unlike an addition it cannot be fused, and unlike __dadd_rn it is worked
  // out at compile time for a constant.
  const Unsigned<T> bits = as_bits(value);
  return as_real(bits & ((bits - 1) | ~as_bits(-T{0})));
#else
  return value + T{0};
#endif
}

/// a * b + c, where the product does not round, so fusing changes nothing. A host is left to choose, since
/// `fused` may be a library call there.
template <Real T>
KYBOS_INLINE T add_exact_product(T a, T b, T c) {
#ifdef __CUDA_ARCH__
  return fused(a, b, c);
#else
  return a * b + c;
#endif
}

template <Real T>
KYBOS_INLINE T absolute(T value) {
  return as_real(static_cast<Unsigned<T>>(as_bits(value) << 1 >> 1));
}

/// The value, negated where the sign bit of `sign` is set.
template <class V>
KYBOS_INLINE V times_sign(V value, V sign) {
  return as_real(as_bits(value) ^ (as_bits(sign) & as_bits(V(-Lane<V>{0}))));
}

template <Real T>
KYBOS_INLINE bool is_finite(T value) {
  return absolute(value) <= Format<T>::max;
}

/// Whether it is a whole number from 0 to 2^63 - 1.
template <Real T>
KYBOS_INLINE bool is_count(T value) {
  return value >= 0 && value < T{0x1p63} && value == round_down(value);
}

/// Whether it is positive and finite, and has all its digits.
KYBOS_INLINE bool is_normal(double value) {
  return value >= Format<double>::least_normal && value <= Format<double>::max;
}

template <class T>
KYBOS_INLINE constexpr T clamp(T value, T low, T high) {
  return smaller(larger(value, low), high);
}

/// 2^exponent, for a normal result.
template <Real T>
KYBOS_INLINE T power_of_two(int exponent) {
  return as_real(static_cast<Unsigned<T>>(static_cast<Unsigned<T>>(exponent + Format<T>::bias)
                                          << Format<T>::fraction_bits));
}

}  // namespace kybos::detail
