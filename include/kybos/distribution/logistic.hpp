// The logistic distribution, with the CDF 1 / (1 + exp(-z)), where z = (x - location) / scale. Drawn by
// inversion.
#pragma once

#include <kybos/distribution/detail/inverted.hpp>

namespace kybos {

template <class T = double>
class Logistic : public detail::ShiftedLaw<Logistic<T>, T, detail::StandardLogistic> {
 public:
  /// With location 0 and scale 1.
  KYBOS_INLINE Logistic() : Logistic(0, 1) {}
  KYBOS_INLINE Logistic(T location, T scale) : Logistic::ShiftedLaw(name(), location, scale) {}

 private:
  KYBOS_LAW(Logistic)
};

}  // namespace kybos
