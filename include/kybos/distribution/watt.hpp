// Watt's fission spectrum, with a density in proportion to exp(-x / a) sinh(sqrt(b x)). With b = 0 it is the
// Maxwellian fission spectrum. A draw takes one normal and one exponential, and rejects nothing.
#pragma once

#include <kybos/distribution/detail/attempted.hpp>
#include <kybos/distribution/detail/formulas/spectra.hpp>
#include <kybos/distribution/detail/maxwellian.hpp>

namespace kybos {

template <class T = double>
class Watt : public detail::AttemptedReal<Watt<T>, T, detail::WattFormula> {
 public:
  /// a is an energy, and b the inverse of one.
  KYBOS_INLINE Watt(T a, T b) : Watt::Attempted(checked(a, b)), b_(b) {}

  KYBOS_INLINE T a() const { return static_cast<T>(this->formula().a); }
  KYBOS_INLINE T b() const { return b_; }

 private:
  KYBOS_LAW(Watt)

  KYBOS_INLINE static detail::WattFormula checked(T a, T b) {
    const double energy{detail::scale_parameter(name(), "a", a)};
    const double root_b = detail::square_root(double{detail::scale_parameter(name(), "b", b)});
    return {
        {}, energy, detail::square_root(energy) * 0.5 * root_b, detail::positive_values<T, double>(energy)};
  }

  KYBOS_INLINE detail::Maxwellian law() const { return detail::Maxwellian{this->formula().drift}; }
  KYBOS_INLINE double length(double x) const {
    return detail::smaller(std::sqrt(x) / std::sqrt(double{a()}), 0x1p1000);
  }
  KYBOS_INLINE detail::Interval<T> ends() const { return detail::half_line(a()); }
  KYBOS_INLINE double centre() const { return double{a()} * (1 + law().drift * law().drift); }
  KYBOS_INLINE double tail(double x, bool upper) const { return law().tail(length(x), upper); }

  KYBOS_INLINE double log_density(double x) const {
    if (x == 0) return -detail::Format<double>::infinity;
    const double log_length = detail::log_ratio(x, double{a()}) / 2;
    return law().log_density(length(x), log_length) - log_length - std::log(2.0) - std::log(double{a()});
  }

  T b_;
};

}  // namespace kybos
