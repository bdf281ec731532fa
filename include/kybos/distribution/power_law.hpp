// A power law between two bounds, with a density in proportion to x^exponent. An exponent of -1 is the
// log-uniform law. Drawn by inversion. For one with no upper bound, see Pareto.
#pragma once

#include <kybos/distribution/detail/inverted.hpp>

namespace kybos {

template <class T = double>
class PowerLaw : public detail::Inverted<PowerLaw<T>, T, detail::PowerLawFormula<T>> {
  using Formula = detail::PowerLawFormula<T>;

 public:
  KYBOS_INLINE PowerLaw(T exponent, T low, T high)
      : PowerLaw::Inverted(checked(detail::finite_parameter(name(), "exponent", exponent),
                                   detail::scale_parameter(name(), "low", low),
                                   detail::finite_parameter(name(), "high", high))) {}

  KYBOS_INLINE T exponent() const { return this->formula().exponent; }
  KYBOS_INLINE T low() const { return this->formula().low; }
  KYBOS_INLINE T high() const { return this->formula().high; }

 private:
  KYBOS_LAW(PowerLaw)

  KYBOS_INLINE static Formula checked(T exponent, T low, T high) {
    detail::require(low <= high, name(), "high", high, "it must not be below low");
    detail::require(low > 0 || exponent > -1, name(), "low", low,
                    "with an exponent of -1 or less it must be positive");
    return detail::with_fma([](T power, T first, T last) { return Formula{power, first, last}; }, exponent,
                            low, high);
  }

  KYBOS_INLINE detail::Interval<T> ends() const { return {low(), high()}; }

  KYBOS_INLINE double log_density(double x) const {
    if (x == 0) return detail::log_density_at_zero(double{exponent()}, double{high()});
    const auto wide = this->formula().widened();
    const double depth = wide.from_top ? detail::log_ratio(wide.high, x) : detail::log_ratio(x, wide.low);
    return detail::log_ratio(wide.rate, wide.cut.mass) - wide.rate * depth - std::log(x);
  }

  KYBOS_INLINE double cumulative(double x) const {
    const auto wide = this->formula().widened();
    const double below = wide.rate * detail::log_ratio(x, wide.low);
    const double above = wide.rate * detail::log_ratio(wide.high, x);
    return wide.from_top ? wide.cut.share(above, below, true) : wide.cut.share(below, above, false);
  }
};

}  // namespace kybos
