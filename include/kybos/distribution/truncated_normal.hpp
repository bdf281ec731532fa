// A normal with this mean and sigma, given that it lies from low to high. Drawn by inversion, however narrow
// the bounds are and however far out.
#pragma once

#include <kybos/distribution/detail/attempted.hpp>
#include <kybos/distribution/detail/formulas/truncation.hpp>

namespace kybos {

template <class T = double>
class TruncatedNormal : public detail::AttemptedReal<TruncatedNormal<T>, T, detail::Truncation> {
 public:
  /// The bounds are values of the draw, not numbers of sigmas. Either may be infinite.
  KYBOS_INLINE TruncatedNormal(T mean, T sigma, T low, T high)
      : TruncatedNormal::Attempted(checked(detail::finite_parameter(name(), "mean", mean),
                                           detail::scale_parameter(name(), "sigma", sigma),
                                           detail::settled(low), detail::settled(high))),
        mean_(mean),
        sigma_(sigma),
        low_(low),
        high_(high) {}

  KYBOS_INLINE T mean() const { return mean_; }
  KYBOS_INLINE T sigma() const { return sigma_; }
  KYBOS_INLINE T low() const { return low_; }
  KYBOS_INLINE T high() const { return high_; }

 private:
  KYBOS_LAW(TruncatedNormal)

  KYBOS_INLINE static detail::Truncation checked(T mean, T sigma, T low, T high) {
    constexpr T max = detail::Format<T>::max;
    detail::require(low <= max, name(), "low", low, "it must be finite, or minus infinity");
    detail::require(high >= -max, name(), "high", high, "it must be finite, or infinity");
    detail::require(low <= high, name(), "high", high, "it must not be below low");
    const auto make = [](double centre, double scale, double first, double last) {
      const auto finite = detail::finite_values<T, double>();
      return detail::Truncation(centre, scale, first, last, {finite.nearest(first), finite.nearest(last)});
    };
    return detail::with_fma(make, double{mean}, double{sigma}, double{low}, double{high});
  }

  KYBOS_INLINE detail::Interval<T> ends() const {
    if (sigma_ > 0) return {low_, high_};
    const T point = detail::clamp(mean_, low_, high_);
    return {point, point};
  }

  KYBOS_INLINE double log_density(double x) const { return this->formula().log_density(x); }
  KYBOS_INLINE double cumulative(double x) const {
    return this->formula().cdf(x, double{low_}, double{high_});
  }
  KYBOS_INLINE double inverse(double u) const { return this->formula().quantile(detail::AnyLevel{u}); }

  T mean_, sigma_, low_, high_;
};

}  // namespace kybos
