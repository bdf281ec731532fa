// Uniform on [low, high): low + u (high - low), rounded downwards, for u = k / 2^24 or k / 2^53. Each value
// so gets the share of the gap above it, and high is never drawn.
#pragma once

#include <kybos/distribution/detail/complex.hpp>
#include <kybos/distribution/detail/functions.hpp>
#include <kybos/distribution/detail/recipes.hpp>
#include <kybos/math/detail/with_fma.hpp>

namespace kybos {

template <class T = double>
class Uniform : public detail::RealFunctions<Uniform<T>, T> {
  static_assert(
      detail::Real<T>,
      "kybos::Uniform: T must be float, double or a complex of them; for integers use Range, and for "
      "half precision UniformHalf");
  using F = detail::Format<T>;

 public:
  using Vectorised = Uniform;

  /// On [0, 1).
  Uniform() = default;

  /// Equal bounds mean that one value.
  KYBOS_INLINE Uniform(T low, T high)
      : low_(detail::finite_parameter("Uniform", "low", low)),
        high_(detail::finite_parameter("Uniform", "high", high)) {
    detail::require(low_ <= high_, "Uniform", "high", high, "it must not be below low");
    const T width = high_ - low_;
    if (width == 0) return;
    if (width < least_span() || detail::larger(-low_, high_) > F::max / 4) {
      method_ = Method::extreme;
    } else if (low_ != 0 && low_ != -high_) {
      method_ = Method::floored;
    } else if ((detail::as_bits(width) & F::fraction_mask) != 0) {
      method_ = Method::scaled;
    }
  }

  KYBOS_INLINE T low() const { return detail::settled(low_); }
  KYBOS_INLINE T high() const { return high_; }
  KYBOS_INLINE bool operator==(const Uniform& other) const {
    return low_ == other.low_ && high_ == other.high_;
  }
  KYBOS_INLINE static constexpr int bits() { return F::digits; }

  template <class Source>
  KYBOS_INLINE T sample(Source& source) const {
    const auto k = static_cast<detail::Unsigned<T>>(source.take(bits()));
    if (method_ == Method::exact) return exact()(k);
    if (method_ == Method::scaled) {
      return detail::with_fma([](T low, T high, auto field) { return scaled(low, high)(field); }, low_, high_,
                              k);
    }
    if (method_ == Method::floored) {
      const auto [value, margin] = detail::with_fma(
          [](T low, T high, auto field) { return floored(low, high).attempt(field); }, low_, high_, k);
      if (margin >= 0) return value;
    }
    return detail::floor_between(low_, high_, k);
  }

  template <class Run>
  bool with_recipe(Run run) const {
    if (method_ == Method::exact) return run(exact());
    if (method_ == Method::scaled) return run(scaled(low_, high_));
    return method_ == Method::floored && run(floored(low_, high_));
  }

 private:
  KYBOS_LAW(Uniform)

  KYBOS_INLINE detail::Interval<T> ends() const { return {low(), high_}; }
  KYBOS_INLINE double density(double /*x*/) const { return 1 / unit() / span(); }
  KYBOS_INLINE double log_density(double /*x*/) const { return detail::log_ratio(1 / unit(), span()); }
  KYBOS_INLINE double cumulative(double x) const {
    return detail::fraction_of(x, double{low_}, double{high_});
  }

  KYBOS_INLINE double inverse(double u) const {
    return unit() * (u <= 0.5 ? detail::fused(u, span(), double{low_} / unit())
                              : detail::fused(u - 1, span(), double{high_} / unit()));
  }

  /// The span is measured in a unit that keeps it finite.
  KYBOS_INLINE double unit() const { return detail::is_finite(double{high_} - double{low_}) ? 1 : 2; }
  KYBOS_INLINE double span() const { return double{high_} / unit() - double{low_} / unit(); }

  enum class Method : unsigned char {
    exact,    // one value, or [0, h) or [-h, h) for a power of two h: nothing rounds
    scaled,   // [0, h) or [-h, h): one product rounds
    floored,  // the general formula
    extreme,  // near overflow or underflow
  };

  static constexpr T unit_step = F::epsilon / 2;

  KYBOS_INLINE static T least_span() { return detail::power_of_two<T>(3 - F::bias + 2 * F::digits); }

  KYBOS_INLINE detail::ExactRecipe<T, F::digits> exact() const {
    return {{low_, (high_ - low_) * unit_step}};
  }

  KYBOS_INLINE static detail::ScaledRecipe<T> scaled(T low, T high) {
    return {{{low == 0 ? T{0} : T{-1}, low == 0 ? unit_step : 2 * unit_step}, high}};
  }

  KYBOS_INLINE static detail::FlooredRecipe<T> floored(T low, T high) { return {{low, high}}; }

  T low_ = -T{0};  // adding -0 is a step that compilers may drop
  T high_ = 1;
  Method method_ = Method::exact;
};

/// Uniform on the rectangle with these corners.
template <detail::Complex C>
class Uniform<C> : public detail::ComplexOf<C, Uniform<typename C::value_type>> {
  using Part = Uniform<typename C::value_type>;

 public:
  using Vectorised = Uniform;

  /// On the unit square.
  Uniform() = default;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_INLINE Uniform(const C& low, const C& high)
      : detail::ComplexOf<C, Part>(Part(low.real(), high.real()), Part(low.imag(), high.imag())) {}
};

}  // namespace kybos
