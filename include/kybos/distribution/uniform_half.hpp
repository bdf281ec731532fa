// Uniform in half precision: 11 bits, and values that IEEE binary16 holds.
//
// It has a name of its own because Kokkos makes half_t an alias of float where the hardware has no half
// precision. Uniform<half_t> would there take 24 bits, and give other values than on a GPU.
#pragma once

#include <kybos/core/errors.hpp>
#include <kybos/distribution/detail/recipes.hpp>

namespace kybos {

/// T is the type that stores the values: half_t, float or double.
template <class T = Kokkos::Experimental::half_t>
class UniformHalf {
  static_assert(detail::OneOf<T, Kokkos::Experimental::half_t, float, double>,
                "kybos::UniformHalf: T must be half_t, float or double");

 public:
  using result_type = T;
  using Vectorised = UniformHalf;

  /// On [0, 1).
  UniformHalf() = default;

  /// On [low, high), with each bound first rounded to the nearest half.
  KYBOS_FUNCTION UniformHalf(double low, double high) : low_(bound("low", low)), high_(bound("high", high)) {
    detail::require(low <= high, "UniformHalf", "high", high, "it must not be below low");
  }

  KYBOS_INLINE double low() const { return low_; }
  KYBOS_INLINE double high() const { return high_; }
  KYBOS_INLINE static constexpr int bits() { return 11; }

  template <class Source>
  KYBOS_INLINE T sample(Source& source) const {
    // Halves span 40 binary places, so a double holds this exactly.
    double value = detail::ExactGrid<double>{low_, (high_ - low_) / 2048}(source.take(bits()));
    if (!is_unit()) value = ::floor(value / ulp(value)) * ulp(value);
    return static_cast<T>(static_cast<float>(value));
  }

  template <class Run>
  bool with_recipe(Run run) const {
    if constexpr (std::is_same_v<T, float>) {
      return is_unit() && run(detail::ExactRecipe<float, 11>{{0, 1.0F / 2048}});
    } else {
      return false;
    }
  }

 private:
  KYBOS_INLINE bool is_unit() const { return low_ == 0 && high_ == 1; }

  /// The spacing of halves around a value.
  KYBOS_INLINE static double ulp(double value) {
    const double binade = detail::as_real(detail::as_bits(value) & detail::u64{0x7FF} << 52);
    return detail::larger(binade, 0x1p-14) * 0x1p-10;
  }

  KYBOS_FUNCTION static double bound(const char* name, double value) {
    detail::require(detail::absolute(value) < 65520, "UniformHalf", name, value, "a half ends at 65504");
    return detail::settled(::rint(value / ulp(value)) * ulp(value));
  }

  double low_ = 0;
  double high_ = 1;
};

}  // namespace kybos
