// Planck's spectrum of a black body's energy, with a density in proportion to x^3 / (exp(x / temperature) -
// 1). Drawn by Barnett and Canfield's series, which rejects nothing.
#pragma once

#include <kybos/distribution/detail/attempted.hpp>
#include <kybos/distribution/detail/formulas/spectra.hpp>
#include <kybos/math/bump.hpp>

namespace kybos {

template <class T = double>
class Planck : public detail::AttemptedReal<Planck<T>, T, detail::PlanckFormula> {
 public:
  /// The temperature is kT, in the unit of the draws.
  KYBOS_INLINE explicit Planck(T temperature = 1)
      : Planck::Attempted({{},
                           double{detail::scale_parameter(name(), "temperature", temperature)},
                           detail::positive_values<T, double>(double{temperature})}) {}

  KYBOS_INLINE T temperature() const { return static_cast<T>(this->formula().temperature); }

 private:
  KYBOS_LAW(Planck)

  /// y^3 / (exp(y) - 1) is y^2 exp(-y) times this.
  KYBOS_INLINE static double excess(double y) { return y > 0 ? y / -std::expm1(-y) : 1; }

  KYBOS_INLINE detail::Interval<T> ends() const { return detail::half_line(temperature()); }
  KYBOS_INLINE double centre() const { return 3.5 * double{temperature()}; }

  KYBOS_INLINE double log_density(double x) const {
    constexpr double total = 6.49393940226682914909;  // pi^4 / 15
    const double kt{temperature()};
    const double y = detail::smaller(x / kt, detail::Format<double>::max);
    return 2 * detail::log_ratio(x, kt) - y + std::log(excess(y) / total) - std::log(kt);
  }

  KYBOS_INLINE double tail(double x, bool upper) const {
    const auto shape = [](double y) { return y * y * excess(y) * std::exp(-y); };
    return detail::bump_of(shape, 0, 3.5, detail::Format<double>::infinity, 48)
        .tail(x / double{temperature()}, upper);
  }
};

}  // namespace kybos
