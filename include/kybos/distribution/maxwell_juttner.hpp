// The Maxwell-Juttner distribution of a relativistic gas. A draw is the momentum p = gamma beta, in units of
// m c, with a density in proportion to p^2 exp(-sqrt(1 + p^2) / temperature). Unlike gamma or beta, p keeps
// its digits at every temperature. Drawn by Canfield, Howard and Liang's rejection method.
#pragma once

#include <kybos/distribution/detail/attempted.hpp>
#include <kybos/distribution/detail/formulas/spectra.hpp>
#include <kybos/math/bump.hpp>

namespace kybos {

template <class T = double>
class MaxwellJuttner : public detail::AttemptedReal<MaxwellJuttner<T>, T, detail::MaxwellJuttnerFormula> {
 public:
  /// The temperature is kT / (m c^2).
  KYBOS_INLINE explicit MaxwellJuttner(T temperature)
      : MaxwellJuttner::Attempted(detail::with_fma(
            [](double kt) {
              return detail::MaxwellJuttnerFormula(kt, detail::positive_values<T, double>(kt));
            },
            double{detail::scale_parameter(name(), "temperature", temperature)})),
        temperature_(temperature) {}

  KYBOS_INLINE T temperature() const { return temperature_; }

 private:
  KYBOS_LAW(MaxwellJuttner)

  /// The root of the kinetic energy over the temperature.
  KYBOS_INLINE double root_of(double p) const {
    return p / std::sqrt(1 + std::hypot(1.0, p)) / std::sqrt(double{temperature_});
  }

  /// Over that root. Its shape is divided by (temperature (1 + temperature))^(3/2), to keep it finite.
  KYBOS_INLINE auto bump() const {
    const double cold = 1 / (1 + double{temperature_});
    const double hot = double{temperature_} / (1 + double{temperature_});
    const auto shape = [=](double s) {
      return 2 * s * s * (cold + hot * s * s) * std::sqrt(2 * cold + hot * s * s) * std::exp(-s * s);
    };
    return detail::bump_of(shape, 0, 1.3, detail::Format<double>::infinity, 7);
  }

  KYBOS_INLINE detail::Interval<T> ends() const { return detail::half_line(temperature_); }
  KYBOS_INLINE double centre() const {
    return 2 * std::sqrt(double{temperature_}) + 2 * double{temperature_};
  }
  KYBOS_INLINE double tail(double p, bool upper) const { return bump().tail(root_of(p), upper); }

  KYBOS_INLINE double log_density(double p) const {
    const double kt{temperature_};
    const double s = root_of(p);
    return 2 * std::log(p) - s * s - 1.5 * (std::log(kt) + std::log1p(kt)) - std::log(bump().total());
  }

  T temperature_;
};

}  // namespace kybos
