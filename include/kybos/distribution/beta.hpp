// The beta distribution, with a density in proportion to x^(a - 1) (1 - x)^(b - 1) from 0 to 1. A draw is the
// first of two gammas over their sum, and may round to either end.
#pragma once

#include <kybos/distribution/detail/attempted.hpp>
#include <kybos/distribution/detail/formulas/gammas.hpp>
#include <kybos/math/incomplete.hpp>
#include <kybos/math/saddle_point.hpp>

namespace kybos {

template <class T = double>
class Beta : public detail::AttemptedReal<Beta<T>, T, detail::BetaFormula> {
 public:
  KYBOS_INLINE Beta(T a, T b)
      : Beta::Attempted({detail::StandardGamma(double{detail::shape_parameter(name(), "a", a)}),
                         detail::StandardGamma(double{detail::shape_parameter(name(), "b", b)})}) {}

  KYBOS_INLINE T a() const { return static_cast<T>(this->formula().a.shape()); }
  KYBOS_INLINE T b() const { return static_cast<T>(this->formula().b.shape()); }

 private:
  KYBOS_LAW(Beta)

  KYBOS_INLINE static detail::Interval<T> ends() { return {0, 1}; }
  KYBOS_INLINE double centre() const { return 1 / (1 + double{b()} / double{a()}); }

  KYBOS_INLINE double log_density(double x) const {
    const double first{a()};
    const double second{b()};
    if (x == 0) return detail::log_density_at_zero(first - 1, 1 / second);
    if (x == 1) return detail::log_density_at_zero(second - 1, 1 / first);
    const double least = detail::smaller(first, second);
    const double harmonic = detail::log_ratio(least, x) - std::log1p(least / detail::larger(first, second));
    return detail::log_binomial(first, second, x) + harmonic - std::log1p(-x);
  }

  KYBOS_INLINE double tail(double x, bool upper) const {
    return detail::incomplete_beta(name(), double{a()}, double{b()}, x, upper);
  }
};

}  // namespace kybos
