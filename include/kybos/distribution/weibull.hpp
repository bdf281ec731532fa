// The Weibull distribution, with the CDF 1 - exp(-(x / scale)^shape) for x > 0. Drawn by inversion.
#pragma once

#include <kybos/distribution/detail/inverted.hpp>

namespace kybos {

template <class T = double>
class Weibull : public detail::PoweredLaw<Weibull<T>, T, detail::MirroredGumbel> {
 public:
  KYBOS_INLINE Weibull(T shape, T scale) : Weibull::PoweredLaw(name(), shape, scale) {}

 private:
  KYBOS_LAW(Weibull)
};

}  // namespace kybos
