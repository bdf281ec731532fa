// The Cauchy or Breit-Wigner distribution, with density 1 / (pi scale (1 + z^2)), where
// z = (x - location) / scale. Drawn by inversion.
#pragma once

#include <kybos/distribution/detail/inverted.hpp>

namespace kybos {

template <class T = double>
class Cauchy : public detail::ShiftedLaw<Cauchy<T>, T, detail::StandardCauchy> {
 public:
  /// With location 0 and scale 1.
  KYBOS_INLINE Cauchy() : Cauchy(0, 1) {}
  KYBOS_INLINE Cauchy(T location, T scale) : Cauchy::ShiftedLaw(name(), location, scale) {}

 private:
  KYBOS_LAW(Cauchy)
};

}  // namespace kybos
