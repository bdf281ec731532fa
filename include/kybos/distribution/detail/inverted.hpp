// The bases of the inversion group. A draw is the quantile of an open uniform of 23 or 52 bits. In the
// outermost 2^-15 of a float's draws, the uniform gets 29 more bits from the private stream, and the formula
// works in doubles.
#pragma once

#include <kybos/distribution/detail/formulas/inverses.hpp>
#include <kybos/distribution/detail/functions.hpp>

namespace kybos::detail {

template <class T, class Formula>
KYBOS_OUT_OF_LINE T refined_draw(Formula formula, u64 k) {
  const auto wide = [](const Formula* f, u64 field) { return f->widened().quantile(GridLevel<u64>{field}); };
  return formula.values().nearest(static_cast<T>(with_fma(wide, &formula, k)));
}

template <class Self, class T, class Formula>
class Inverted : public RealFunctions<Self, T> {
  static_assert(Real<T>, "kybos: this distribution's T must be float or double; write 2.0, not 2");
  using Recipe = Inverse<Formula>;

 public:
  using Vectorised = Self;

  KYBOS_INLINE static constexpr int bits() { return Recipe::field_bits; }

  template <class Source>
  KYBOS_INLINE T sample(Source& source) const {
    const auto k = static_cast<Unsigned<T>>(source.take(bits()));
    if constexpr (std::is_same_v<T, float>) {
      if (is_outer_cell(k)) [[unlikely]] {
        return refined_draw<T>(formula(), u64{k} << refining_bits | source.take(refining_bits));
      }
    }
    return with_fma([](const Recipe* recipe, Unsigned<T> field) { return (*recipe)(field); }, &recipe_, k);
  }

  template <class Run>
  bool with_recipe(Run run) const {
    return run(recipe_);
  }

 protected:
  KYBOS_INLINE explicit Inverted(const Formula& formula) : recipe_{formula} {}

  KYBOS_INLINE const Formula& formula() const { return recipe_; }

 private:
  friend class RealFunctions<Self, T>;

  KYBOS_INLINE double inverse(double u) const {
    const auto wide = [](const Formula* f, double level) { return f->widened().quantile(AnyLevel{level}); };
    return double{formula().values().nearest(static_cast<T>(with_fma(wide, &formula(), u)))};
  }

  Recipe recipe_;
};

/// location + scale z, for a standard law of z.
template <class Self, class T, class Standard>
class ShiftedLaw : public Inverted<Self, T, Shifted<Standard, T>> {
 public:
  KYBOS_INLINE T location() const { return this->formula().location; }
  KYBOS_INLINE T scale() const { return this->formula().scale; }

 protected:
  KYBOS_INLINE ShiftedLaw(const char* call, T location, T scale)
      : ShiftedLaw::Inverted(
            {finite_parameter(call, "location", location), scale_parameter(call, "scale", scale)}) {}

 private:
  friend class RealFunctions<Self, T>;

  KYBOS_INLINE double z(double x) const {
    return finite_values<double>().nearest(standardised(x, double{location()}, double{scale()}));
  }

  KYBOS_INLINE Interval<T> ends() const { return whole_line(location(), scale()); }
  KYBOS_INLINE double log_density(double x) const {
    return Standard::log_density(z(x)) - std::log(double{scale()});
  }
  KYBOS_INLINE double cumulative(double x) const { return Standard::cdf(z(x)); }
};

/// scale exp(z / shape).
template <class Self, class T, class Standard>
class PoweredLaw : public Inverted<Self, T, Powered<Standard, T>> {
 public:
  KYBOS_INLINE T shape() const { return this->formula().shape; }
  KYBOS_INLINE T scale() const { return this->formula().scale; }

 protected:
  KYBOS_INLINE PoweredLaw(const char* call, T shape, T scale)
      : PoweredLaw::Inverted({shape_parameter(call, "shape", shape), scale_parameter(call, "scale", scale)}) {
  }

 private:
  friend class RealFunctions<Self, T>;

  KYBOS_INLINE double z(double x) const {
    return finite_values<double>().nearest(double{shape()} * log_ratio(x, double{scale()}));
  }

  KYBOS_INLINE Interval<T> ends() const {
    return half_line(scale(), std::is_same_v<Standard, StandardExponential> ? scale() : 0);
  }

  KYBOS_INLINE double log_density(double x) const {
    if (x > 0) return Standard::log_density(z(x)) + log_ratio(double{shape()}, x);
    return log_density_at_zero(std::is_same_v<Standard, MirroredGumbel> ? double{shape()} - 1 : 1,
                               double{scale()});
  }

  KYBOS_INLINE double cumulative(double x) const { return Standard::cdf(z(x)); }
};

}  // namespace kybos::detail
