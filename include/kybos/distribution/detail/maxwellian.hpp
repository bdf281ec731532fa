// The law of the length s of a normal vector in three dimensions, with variances of 1/2 and a mean `drift`
// long.
#pragma once

#include <kybos/math/angles.hpp>
#include <kybos/math/bump.hpp>

namespace kybos::detail {

struct Maxwellian {
  double drift;

  /// From log(s) too, which may be known where s has underflowed.
  KYBOS_FUNCTION double log_density(double s, double log_s) const {
    const double y = 4 * s * drift;
    const double growth = y > 1 ? log_s - std::log(drift) + std::log1p(-std::exp(-y))
                                : 2 * log_s + std::log(y > 0 ? -4 * std::expm1(-y) / y : 4);
    return growth - (s - drift) * (s - drift) - std::log(pi) / 2;
  }

  KYBOS_FUNCTION double tail(double s, bool upper) const {
    const double origin = drift > 30 ? drift : 0;  // of the variable, so that it keeps its digits
    const auto shape = [=, mean = drift](double offset) {
      const double length = origin + offset;
      const double y = 4 * length * mean;
      const double distance = offset - (mean - origin);
      const double growth =
          y > 1 ? length / mean * -std::expm1(-y) : 4 * length * length * (y > 0 ? -std::expm1(-y) / y : 1);
      return growth * std::exp(-distance * distance);
    };
    const double middle = std::hypot(drift - origin, origin > 0 ? 0.0 : 1.0);
    return bump_of(shape, -origin, middle, Format<double>::infinity, 7).tail(s - origin, upper);
  }
};

}  // namespace kybos::detail
