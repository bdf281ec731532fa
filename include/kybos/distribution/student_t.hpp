// Student's t distribution: that of a standard normal over the root of a chi-squared divided by its degrees.
#pragma once

#include <kybos/distribution/detail/gamma_law.hpp>

namespace kybos {

template <class T = double>
class StudentT : public detail::AttemptedReal<StudentT<T>, T, detail::StudentFormula> {
 public:
  /// The degrees of freedom need not be whole.
  KYBOS_INLINE explicit StudentT(T degrees)
      : StudentT::Attempted({detail::StandardGamma(detail::half_of_degrees(name(), degrees)),
                             detail::finite_values<T, double>()}) {}

  KYBOS_INLINE T degrees() const { return static_cast<T>(2 * half()); }

 private:
  KYBOS_LAW(StudentT)

  KYBOS_INLINE double half() const { return this->formula().gamma.shape(); }
  KYBOS_INLINE static detail::Interval<T> ends() { return detail::whole_line<T>(0, 1); }
  KYBOS_INLINE static double centre() { return 0; }

  KYBOS_INLINE double log_density(double x) const {
    const double h = half();
    const double root = std::sqrt(2 * h);
    const double size = detail::absolute(x);
    const double spread =
        size / root < 0x1p500 ? std::log1p(size / root * (size / root)) : 2 * detail::log_ratio(size, root);
    const double growth = h > 1 ? std::log1p(0.5 / h) : detail::log_ratio(h + 0.5, h);
    const double peak = detail::stirling_error(h + 0.5) - detail::stirling_error(h) + (h * growth - 0.5);
    return peak - detail::log_root_two_pi - (h + 0.5) * spread;
  }

  KYBOS_INLINE double tail(double x, bool upper) const {
    const double beyond = outer_tail(detail::absolute(x));
    return (x > 0) == upper ? beyond : 1 - beyond;
  }

  KYBOS_INLINE double outer_tail(double x) const {
    const double n = 2 * half();
    if (n > 0x1p80) return detail::normal_tail(x);  // to the last digit
    const double ratio = x / std::sqrt(n);
    if (ratio > 0x1p500)
      return std::exp(log_density(0) - n * detail::log_ratio(x, std::sqrt(n))) / std::sqrt(n);  // likewise
    const double square = ratio * ratio;
    if (x < 0.5 && square < 1)
      return (1 - detail::incomplete_beta(name(), 0.5, half(), square / (1 + square), false)) / 2;
    return (square < 1 ? detail::incomplete_beta(name(), 0.5, half(), square / (1 + square), true)
                       : detail::incomplete_beta(name(), half(), 0.5, 1 / (1 + square), false)) /
           2;
  }
};

}  // namespace kybos
