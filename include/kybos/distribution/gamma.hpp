// The gamma distribution, with a density in proportion to x^(shape - 1) exp(-x / scale) for x > 0.
// Drawn by Marsaglia and Tsang's rejection method.
#pragma once

#include <kybos/distribution/detail/gamma_law.hpp>

namespace kybos {

template <class T = double>
class Gamma : public detail::GammaLaw<Gamma<T>, T, false> {
 public:
  KYBOS_INLINE Gamma(T shape, T scale)
      : Gamma::GammaLaw{double{detail::shape_parameter(name(), "shape", shape)},
                        double{detail::scale_parameter(name(), "scale", scale)}} {}

  KYBOS_INLINE T shape() const { return static_cast<T>(this->wide_shape()); }
  KYBOS_INLINE T scale() const { return static_cast<T>(this->wide_scale()); }

 private:
  KYBOS_LAW(Gamma)

  KYBOS_INLINE double tail(double x, bool upper) const { return this->tail_of(name(), x, upper); }
};

}  // namespace kybos
