#pragma once

#include <kybos/distribution/detail/recipes.hpp>

namespace kybos {

/// A bool from one bit, or an integer from as many bits as it has.
template <class T>
struct Bits {
  static_assert(detail::Integer<T> || std::is_same_v<T, bool>,
                "kybos::Bits: T must be bool or an integer type; for a real number use Uniform");
  using result_type = T;
  using Vectorised = Bits;

  KYBOS_INLINE static constexpr int bits() { return std::is_same_v<T, bool> ? 1 : detail::width<T>; }

  template <class Source>
  KYBOS_INLINE T sample(Source& source) const {
    if constexpr (sizeof(T) == 16) {
      const uint128_t high = source.take(64);
      return static_cast<T>(high << 64 | source.take(64));
    } else {
      return static_cast<T>(source.take(bits()));
    }
  }

  template <class Run>
  bool with_recipe(Run run) const {
    if constexpr (std::is_same_v<T, bool>) {
      return run(detail::BoolRecipe{});
    } else {
      return run(detail::IntegerRecipe<detail::Unsigned<T>, false>{});
    }
  }
};

/// A word of bools: bit j, counted from the least significant, is what the jth draw of Bits<bool> would be.
/// So a fill gives a bit array in the usual order.
template <class T = std::uint64_t>
struct PackedBits {
  static_assert(detail::Integer<T> && !detail::is_signed<T> && sizeof(T) <= 8,
                "kybos::PackedBits: T must be an unsigned integer of 8 to 64 bits");
  using result_type = T;
  using Vectorised = PackedBits;

  KYBOS_INLINE static constexpr int bits() { return detail::width<T>; }

  template <class Source>
  KYBOS_INLINE T sample(Source& source) const {
    std::uint64_t word = source.take(bits());
    std::uint64_t mask = detail::low_mask(bits());
    KYBOS_UNROLL
    for (int half = detail::width<T> / 2; half > 0; half /= 2) {
      mask ^= mask << half & detail::low_mask(bits());
      word = (word >> half & mask) | (word & mask) << half;
    }
    return static_cast<T>(word);
  }

  template <class Run>
  bool with_recipe(Run run) const {
    return run(detail::IntegerRecipe<detail::Unsigned<T>, true>{});
  }
};

}  // namespace kybos
