// The inverse gamma distribution: that of scale / y, for a gamma y with this shape and scale 1.
// Drawn by Marsaglia and Tsang's rejection method.
#pragma once

#include <kybos/distribution/detail/gamma_law.hpp>

namespace kybos {

template <class T = double>
class InverseGamma : public detail::GammaLaw<InverseGamma<T>, T, true> {
 public:
  KYBOS_INLINE InverseGamma(T shape, T scale)
      : InverseGamma::GammaLaw{double{detail::shape_parameter(name(), "shape", shape)},
                               double{detail::scale_parameter(name(), "scale", scale)}} {}

  KYBOS_INLINE T shape() const { return static_cast<T>(this->wide_shape()); }
  KYBOS_INLINE T scale() const { return static_cast<T>(this->wide_scale()); }

 private:
  KYBOS_LAW(InverseGamma)

  KYBOS_INLINE double tail(double x, bool upper) const { return this->tail_of(name(), x, upper); }
};

}  // namespace kybos
