// The recipes of single trials, and of waiting for a success.
#pragma once

#include <kybos/distribution/detail/recipes.hpp>
#include <kybos/math/level.hpp>

namespace kybos::detail {

inline constexpr i64 largest_count = 0x7FFFFFFFFFFFFFFF;

/// The whole part of x, which is not negative, or the largest count.
template <class V>
KYBOS_INLINE auto saturated_count(V x) {
  using Bits = decltype(as_bits(x));
  return where(x < V(0x1p63), to_integer(smaller(x, V(0x1.FFFFFFFFFFFFFp62))), Bits(u64{largest_count}));
}

/// `first` plus the whole part of an exponential.
struct GeometricRecipe {
  using Result = u64;
  static constexpr int field_bits = 52;
  double mean;  // of the exponential
  double first;

  template <class Bits>
  KYBOS_INLINE Bits operator()(Bits k) const {
    using V = decltype(as_real(k));
    return saturated_count(round_down(GridLevel<Bits>{k}.log_upper() * V(-mean)) + V(first));
  }
};

/// The same from the uniform's first 23 bits, in floats. They settle the count unless it is near a step.
struct RoughGeometricRecipe {
  using Result = u64;
  static constexpr int field_bits = 23;
  static constexpr double largest_mean = 1024;  // where one draw in 150 needs more
  float mean, first;

  template <class Bits>
  KYBOS_INLINE Bits operator()(Bits k) const {
    using V = decltype(as_real(k));
    return as_bits(round_down(exponential(k)) + V(0x1p23F + first)) & Bits(Format<float>::fraction_mask);
  }

  /// With v the least that 1 - u may be, the other bits move the exponential by less than 2^-24 mean / v, and
  /// rounding by less than twice that.
  template <class Bits>
  KYBOS_INLINE auto needs_more(Bits k) const {
    using V = decltype(as_real(k));
    const V x = exponential(k);
    const V v = as_real(k ^ Bits(Format<float>::one_bits | Format<float>::fraction_mask)) - V(1);
    return (V(0.5F) - absolute((x - round_down(x)) - V(0.5F))) * v < V(mean * 0x1p-21F);
  }

 private:
  template <class Bits>
  KYBOS_INLINE auto exponential(Bits k) const {
    return ExponentialRecipe<float>{mean}(k);
  }
};

/// Compares a uniform with p, 16 binary digits at a time. These are the first.
struct BernoulliRecipe {
  using Result = std::uint8_t;
  static constexpr int field_bits = 16;
  u32 digits;

  template <class Bits>
  KYBOS_INLINE Bits operator()(Bits k) const {
    return shift_right<31>(k - Bits(digits));
  }

  template <class Bits>
  KYBOS_INLINE auto needs_more(Bits k) const {
    return k == Bits(digits);
  }
};

}  // namespace kybos::detail
