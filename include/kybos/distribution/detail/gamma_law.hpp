// What the gamma, chi-squared and inverse gamma distributions share.
#pragma once

#include <kybos/distribution/detail/attempted.hpp>
#include <kybos/distribution/detail/formulas/gammas.hpp>
#include <kybos/distribution/detail/recipes.hpp>
#include <kybos/math/incomplete.hpp>
#include <kybos/math/saddle_point.hpp>

namespace kybos::detail {

/// Half of a number of degrees of freedom, as a shape.
template <Real T>
KYBOS_INLINE double half_of_degrees(const char* call, T degrees) {
  return larger(product(double{shape_parameter(call, "degrees", degrees)}, 0.5), Format<double>::least);
}

/// The scale times a standard gamma y, or over it.
template <class Self, class T, bool Inverted>
class GammaLaw : public AttemptedReal<Self, T, GammaFormula<Inverted>> {
 public:
  /// With shape 1 and an ordinary scale, an exponential's kernel gives the same doubles sooner.
  template <class Run>
  bool with_recipe(Run run) const {
    if constexpr (!Inverted && std::is_same_v<T, double>) {
      if (wide_shape() == 1 && wide_scale() > 0x1p-900 && wide_scale() < 0x1p900)
        return run(ExponentialRecipe<T>{wide_scale()});
    }
    return run(this->formula());
  }

 protected:
  KYBOS_INLINE GammaLaw(double shape, double scale)
      : GammaLaw::Attempted({StandardGamma(shape), scale, positive_values<T, double>(scale)}) {}

  KYBOS_INLINE double wide_shape() const { return this->formula().gamma.shape(); }
  KYBOS_INLINE double wide_scale() const { return this->formula().scale; }

  KYBOS_INLINE double tail_of(const char* call, double x, bool upper) const {
    const bool above = upper != Inverted;
    if (y(x) > Format<double>::max) return above ? 0 : 1;
    if (is_normal(y(x))) return incomplete_gamma(call, wide_shape(), y(x), above);
    return above ? -std::expm1(log_leading_term(x)) : std::exp(log_leading_term(x));
  }

 private:
  friend class RealFunctions<Self, T>;

  KYBOS_INLINE double y(double x) const { return Inverted ? wide_scale() / x : x / wide_scale(); }

  /// log(y^shape exp(-y) / shape!). Where y underflows, that is the whole lower tail.
  KYBOS_INLINE double log_leading_term(double x) const {
    const double a = wide_shape();
    if (y(x) > Format<double>::max) return -Format<double>::infinity;
    if (is_normal(y(x))) return log_poisson(a, y(x));
    const double log_y = Inverted ? log_ratio(wide_scale(), x) : log_ratio(x, wide_scale());
    return a < 0x1p-26 ? a * (log_y + 0.577215664901532860607)
                       : a * (log_y - std::log(a) + 1) - factorial_excess(a);
  }

  KYBOS_INLINE Interval<T> ends() const { return half_line(static_cast<T>(wide_scale())); }
  KYBOS_INLINE double centre() const {
    return Inverted ? wide_scale() / wide_shape() : wide_scale() * wide_shape();
  }

  KYBOS_INLINE double log_density(double x) const {
    if (x == 0) return log_density_at_zero(Inverted ? 1 : wide_shape() - 1, wide_scale());
    return log_leading_term(x) + log_ratio(wide_shape(), x);
  }
};

}  // namespace kybos::detail
