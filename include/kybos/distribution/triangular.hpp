// The triangular distribution, whose density rises in a line from low to mode and falls in one to high. Drawn
// by inversion.
#pragma once

#include <kybos/distribution/detail/inverted.hpp>

namespace kybos {

template <class T = double>
class Triangular : public detail::Inverted<Triangular<T>, T, detail::TriangularFormula<T>> {
 public:
  KYBOS_INLINE Triangular(T low, T mode, T high)
      : Triangular::Inverted({detail::finite_parameter(name(), "low", low),
                              detail::finite_parameter(name(), "mode", mode),
                              detail::finite_parameter(name(), "high", high)}) {
    detail::require(low <= high, name(), "high", high, "it must not be below low");
    detail::require(low <= mode && mode <= high, name(), "mode", mode, "it must be from low to high");
  }

  KYBOS_INLINE T low() const { return this->formula().low; }
  KYBOS_INLINE T mode() const { return this->formula().mode; }
  KYBOS_INLINE T high() const { return this->formula().high; }

 private:
  KYBOS_LAW(Triangular)

  /// Over that of the mode.
  KYBOS_INLINE double height(double x) const {
    const double peak{mode()};
    return x == peak ? 1 : detail::fraction_of(x, double{x < peak ? low() : high()}, peak);
  }

  KYBOS_INLINE detail::Interval<T> ends() const { return {low(), high()}; }

  KYBOS_INLINE double density(double x) const {
    const auto wide = this->formula().widened();
    return 2 / wide.unit * height(x) / (wide.end - wide.start);
  }

  KYBOS_INLINE double log_density(double x) const {
    const auto wide = this->formula().widened();
    return detail::log_ratio(2 / wide.unit * height(x), wide.end - wide.start);
  }

  KYBOS_INLINE double cumulative(double x) const {
    const double way = detail::fraction_of(x, double{low()}, double{high()});
    if (x <= double{mode()}) return way * height(x);
    // 1 - (1 - way) height, as a sum that does not cancel.
    return way * height(x) + detail::fraction_of(x, double{mode()}, double{high()});
  }
};

}  // namespace kybos
