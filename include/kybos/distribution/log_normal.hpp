// The log-normal distribution: that of exp(x), for a normal x with mean mu and standard deviation sigma.
#pragma once

#include <kybos/distribution/detail/inverted.hpp>

namespace kybos {

template <class T = double>
class LogNormal : public detail::Inverted<LogNormal<T>, T, detail::LogNormalFormula<T>> {
 public:
  /// With mu 0 and sigma 1.
  KYBOS_INLINE LogNormal() : LogNormal(0, 1) {}

  KYBOS_INLINE LogNormal(T mu, T sigma)
      : LogNormal::Inverted(
            {detail::finite_parameter(name(), "mu", mu), detail::scale_parameter(name(), "sigma", sigma)}) {}

  KYBOS_INLINE T mu() const { return this->formula().mu; }
  KYBOS_INLINE T sigma() const { return this->formula().sigma; }

 private:
  KYBOS_LAW(LogNormal)

  KYBOS_INLINE double z(double x) const { return (std::log(x) - double{mu()}) / double{sigma()}; }

  KYBOS_INLINE detail::Interval<T> ends() const {
    return detail::half_line(sigma(), sigma() == 0 ? this->formula().scale(T{0}) : 0);
  }

  KYBOS_INLINE double log_density(double x) const {
    if (x == 0) return -detail::Format<double>::infinity;
    return detail::log_normal_density(z(x)) - std::log(double{sigma()}) - std::log(x);
  }

  KYBOS_INLINE double cumulative(double x) const { return detail::normal_tail(-z(x)); }
};

}  // namespace kybos
