// The chi-squared distribution: a gamma with shape degrees / 2 and scale 2.
#pragma once

#include <kybos/distribution/detail/gamma_law.hpp>

namespace kybos {

template <class T = double>
class ChiSquared : public detail::GammaLaw<ChiSquared<T>, T, false> {
 public:
  /// The degrees of freedom need not be whole.
  KYBOS_INLINE explicit ChiSquared(T degrees)
      : ChiSquared::GammaLaw(detail::half_of_degrees(name(), degrees), 2) {}

  KYBOS_INLINE T degrees() const { return static_cast<T>(2 * this->wide_shape()); }

 private:
  KYBOS_LAW(ChiSquared)

  KYBOS_INLINE double tail(double x, bool upper) const { return this->tail_of(name(), x, upper); }
};

}  // namespace kybos
