// The exponential distribution, with density rate exp(-rate x) for x > 0.
//
// A draw is -log(1 - u) times 1 / rate, for an open uniform u of 23 or 52 bits. In the top 2^-15 of a float's
// draws, u gets 29 more bits from the private stream, so that its tail reaches 36.7 / rate, as a double's
// does.
#pragma once

#include <kybos/distribution/detail/functions.hpp>
#include <kybos/distribution/detail/recipes.hpp>
#include <kybos/math/detail/with_fma.hpp>

namespace kybos {

template <class T = double>
class Exponential : public detail::RealFunctions<Exponential<T>, T> {
  static_assert(detail::Real<T>, "kybos::Exponential: T must be float or double; write 2.0, not 2");
  using F = detail::Format<T>;
  using Recipe = detail::ExponentialRecipe<T>;

 public:
  using Vectorised = Exponential;

  /// With rate 1.
  Exponential() = default;

  /// A rate of 0, a flight through a void, gives infinity.
  KYBOS_INLINE explicit Exponential(T rate) : rate_(detail::scale_parameter("Exponential", "rate", rate)) {
    if (is_ordinary()) recipe_.mean = 1 / rate_;
  }

  KYBOS_INLINE T rate() const { return rate_; }
  KYBOS_INLINE static constexpr int bits() { return Recipe::field_bits; }

  template <class Source>
  KYBOS_INLINE T sample(Source& source) const {
    const T x = scaled(source.take(bits()), source);
    if (is_ordinary()) return x;
    return rate_ == 0 ? F::infinity : detail::clamp(x / rate_, F::least, F::max);
  }

  template <class Run>
  bool with_recipe(Run run) const {
    return is_ordinary() && run(recipe_);
  }

 private:
  KYBOS_LAW(Exponential)

  KYBOS_INLINE detail::Interval<T> ends() const { return {rate_ == 0 ? F::infinity : 0, F::infinity}; }
  KYBOS_INLINE double log_density(double x) const { return std::log(double{rate_}) - double{rate_} * x; }
  KYBOS_INLINE double cumulative(double x) const { return -std::expm1(-double{rate_} * x); }

  KYBOS_INLINE double inverse(double u) const {
    return detail::larger(-std::log1p(-u) / double{rate_}, double{F::least});
  }

  /// Whether 1 / rate and every draw are far from overflow and underflow. If not, the recipe's mean stays 1.
  KYBOS_INLINE bool is_ordinary() const {
    const T limit = detail::power_of_two<T>(F::bias - F::digits - 8);
    return rate_ <= limit && rate_ >= 1 / limit;
  }

  template <class Source>
  KYBOS_INLINE T scaled(std::uint64_t k, Source& source) const {
    const auto apply = [](auto recipe, auto field) { return recipe(field); };
    if constexpr (std::is_same_v<T, float>) {
      if (k >= Recipe::first_refined) [[unlikely]] {
        const std::uint64_t wide = k << detail::refining_bits | source.take(detail::refining_bits);
        return static_cast<T>(detail::with_fma(
            apply, detail::ExponentialRecipe<double>{static_cast<double>(recipe_.mean)}, wide));
      }
    }
    return detail::with_fma(apply, recipe_, static_cast<detail::Unsigned<T>>(k));
  }

  T rate_ = 1;
  Recipe recipe_{1};
};

}  // namespace kybos
