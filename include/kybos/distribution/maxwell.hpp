// Maxwell's distribution of speeds, with a density in proportion to x^2 exp(-(x / sigma)^2 / 2). Each
// component of the velocity has the standard deviation sigma = sqrt(kT / m). The energy is Gamma(1.5, kT).
#pragma once

#include <kybos/distribution/detail/attempted.hpp>
#include <kybos/distribution/detail/formulas/spectra.hpp>
#include <kybos/distribution/detail/maxwellian.hpp>

namespace kybos {

template <class T = double>
class Maxwell : public detail::AttemptedReal<Maxwell<T>, T, detail::MaxwellFormula> {
 public:
  KYBOS_INLINE explicit Maxwell(T sigma = 1)
      : Maxwell::Attempted({{},
                            double{detail::scale_parameter(name(), "sigma", sigma)},
                            detail::positive_values<T, double>(double{sigma})}) {}

  KYBOS_INLINE T sigma() const { return static_cast<T>(this->formula().sigma); }

 private:
  KYBOS_LAW(Maxwell)

  KYBOS_INLINE double length(double x) const {
    return detail::smaller(x / double{sigma()}, 0x1p1000) / std::sqrt(2.0);
  }
  KYBOS_INLINE detail::Interval<T> ends() const { return detail::half_line(sigma()); }
  KYBOS_INLINE double centre() const { return double{sigma()}; }
  KYBOS_INLINE double tail(double x, bool upper) const {
    return detail::Maxwellian{0}.tail(length(x), upper);
  }

  KYBOS_INLINE double log_density(double x) const {
    const double log_root_two = std::log(2.0) / 2;
    return detail::Maxwellian{0}.log_density(length(x),
                                             detail::log_ratio(x, double{sigma()}) - log_root_two) -
           log_root_two - std::log(double{sigma()});
  }
};

}  // namespace kybos
