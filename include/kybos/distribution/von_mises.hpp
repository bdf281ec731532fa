// The von Mises distribution of an angle, with a density in proportion to exp(kappa cos(x - mean)), from mean
// - pi to mean + pi. With kappa = 0 it is uniform. Drawn by Best and Fisher's rejection method.
#pragma once

#include <kybos/distribution/detail/attempted.hpp>
#include <kybos/distribution/detail/formulas/directions.hpp>
#include <kybos/math/bump.hpp>

namespace kybos {

template <class T = double>
class VonMises : public detail::AttemptedReal<VonMises<T>, T, detail::VonMisesFormula> {
 public:
  KYBOS_INLINE VonMises(T mean, T kappa)
      : VonMises::Attempted(checked(mean, kappa)), mean_(mean), kappa_(kappa) {}

  KYBOS_INLINE T mean() const { return mean_; }
  KYBOS_INLINE T kappa() const { return kappa_; }

 private:
  KYBOS_LAW(VonMises)

  KYBOS_INLINE static detail::VonMisesFormula checked(T mean, T kappa) {
    const double centre{detail::finite_parameter(name(), "mean", mean)};
    const double sharpness{detail::scale_parameter(name(), "kappa", kappa)};
    return detail::with_fma([](double m, double k) { return detail::VonMisesFormula(m, k); }, centre,
                            sharpness);
  }

  /// kappa (cos(angle) - 1).
  KYBOS_INLINE double exponent(double angle) const {
    const double root = std::sqrt(double{kappa_}) * std::sin(angle / 2);
    return -2 * root * root;
  }

  KYBOS_INLINE auto bump() const {
    const double reach = 15 / detail::larger(std::sqrt(double{kappa_}), 15 / detail::pi);
    return detail::bump_of([this](double angle) { return std::exp(exponent(angle)); }, -detail::pi, 0,
                           detail::pi, reach);
  }

  KYBOS_INLINE detail::Interval<T> ends() const {
    return {static_cast<T>(centre() - detail::pi), static_cast<T>(centre() + detail::pi)};
  }

  KYBOS_INLINE double centre() const { return double{mean_}; }
  KYBOS_INLINE double log_density(double x) const {
    return exponent(x - centre()) - std::log(bump().total());
  }
  KYBOS_INLINE double tail(double x, bool upper) const { return bump().tail(x - centre(), upper); }

  T mean_, kappa_;
};

}  // namespace kybos
