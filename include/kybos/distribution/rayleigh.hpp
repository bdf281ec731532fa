// The Rayleigh distribution, with the CDF 1 - exp(-(x / sigma)^2 / 2) for x > 0. Drawn by inversion.
#pragma once

#include <kybos/distribution/detail/inverted.hpp>

namespace kybos {

template <class T = double>
class Rayleigh : public detail::Inverted<Rayleigh<T>, T, detail::RayleighFormula<T>> {
 public:
  KYBOS_INLINE explicit Rayleigh(T sigma = 1)
      : Rayleigh::Inverted({detail::scale_parameter(name(), "sigma", sigma)}) {}

  KYBOS_INLINE T sigma() const { return this->formula().sigma; }

 private:
  KYBOS_LAW(Rayleigh)

  KYBOS_INLINE double exponent(double x) const {
    const double z = x / double{sigma()};
    return -z * (z / 2);
  }

  KYBOS_INLINE detail::Interval<T> ends() const { return detail::half_line(sigma()); }

  KYBOS_INLINE double log_density(double x) const {
    return exponent(x) + detail::log_ratio(x, double{sigma()}) - std::log(double{sigma()});
  }

  KYBOS_INLINE double cumulative(double x) const { return -std::expm1(exponent(x)); }
};

}  // namespace kybos
