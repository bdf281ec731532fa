// The normal distribution, with density exp(-((x - mean) / sigma)^2 / 2) / (sigma sqrt(2 pi)).
//
// A draw is the quantile of an open uniform of 23 or 52 bits. In the outermost 2^-15 of a float's draws, the
// uniform gets 29 more bits from the private stream, so that its tails reach 8.2 sigma, as a double's do.
#pragma once

#include <kybos/distribution/detail/complex.hpp>
#include <kybos/distribution/detail/functions.hpp>
#include <kybos/distribution/detail/recipes.hpp>
#include <kybos/math/level.hpp>

namespace kybos {

template <class T = double>
class Normal : public detail::RealFunctions<Normal<T>, T> {
  static_assert(detail::Real<T>,
                "kybos::Normal: T must be float, double or a complex of them; write 2.0, not 2");
  using F = detail::Format<T>;
  using Recipe = detail::NormalRecipe<T>;

 public:
  using Vectorised = Normal;

  /// The standard normal.
  Normal() = default;

  KYBOS_INLINE Normal(T mean, T sigma)
      : recipe_{detail::finite_parameter("Normal", "mean", mean),
                detail::scale_parameter("Normal", "sigma", sigma)} {}

  KYBOS_INLINE T mean() const { return recipe_.mean; }
  KYBOS_INLINE T sigma() const { return recipe_.sigma; }
  KYBOS_INLINE bool operator==(const Normal& other) const {
    return mean() == other.mean() && sigma() == other.sigma();
  }
  KYBOS_INLINE static constexpr int bits() { return Recipe::field_bits; }

  template <class Source>
  KYBOS_INLINE T sample(Source& source) const {
    const std::uint64_t k = source.take(bits());
    if constexpr (std::is_same_v<T, float>) {
      if (detail::is_outer_cell(k)) [[unlikely]] {
        return value(k << detail::refining_bits | source.take(detail::refining_bits));
      }
    }
    return value(static_cast<detail::Unsigned<T>>(k));
  }

  template <class Run>
  bool with_recipe(Run run) const {
    return !may_overflow() && run(recipe_);
  }

 private:
  KYBOS_LAW(Normal)

  KYBOS_INLINE double z(double x) const { return detail::standardised(x, double{mean()}, double{sigma()}); }
  KYBOS_INLINE detail::Interval<T> ends() const { return detail::whole_line(mean(), sigma()); }
  KYBOS_INLINE double log_density(double x) const {
    return detail::log_normal_density(z(x)) - std::log(double{sigma()});
  }
  KYBOS_INLINE double cumulative(double x) const { return detail::normal_tail(-z(x)); }

  KYBOS_INLINE double inverse(double u) const {
    return detail::fused(double{sigma()}, detail::AnyLevel{u}.normal(), double{mean()});
  }

  KYBOS_INLINE bool may_overflow() const {
    return detail::larger(detail::absolute(mean()), sigma()) > F::max / 16;
  }

  template <class Bits>
  KYBOS_INLINE T value(Bits k) const {
    const T x = detail::with_fma(
        [](Recipe recipe, Bits field) { return recipe.scale(static_cast<T>(detail::inverse_normal(field))); },
        recipe_, k);
    return may_overflow() ? detail::clamp(x, -F::max, F::max) : x;
  }

  Recipe recipe_{0, 1};
};

/// The circular complex normal: each part has standard deviation sigma / sqrt(2), so the mean of |z - mean|^2
/// is sigma^2.
template <detail::Complex C>
class Normal<C> : public detail::ComplexOf<C, Normal<typename C::value_type>> {
  using T = typename C::value_type;

 public:
  using Vectorised = Normal;

  KYBOS_INLINE Normal() : detail::ComplexOf<C, Normal<T>>(part(0, 1), part(0, 1)) {}

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_INLINE Normal(const C& mean, T sigma)
      : detail::ComplexOf<C, Normal<T>>(part(mean.real(), sigma), part(mean.imag(), sigma)) {}

 private:
  KYBOS_INLINE static Normal<T> part(T mean, T sigma) {
    return {mean,
            detail::scale_parameter("Normal", "sigma", sigma) * static_cast<T>(0.707106781186547524401)};
  }
};

}  // namespace kybos
