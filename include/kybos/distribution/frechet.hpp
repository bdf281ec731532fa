// The Frechet distribution, with the CDF exp(-(scale / x)^shape) for x > 0. Drawn by inversion.
#pragma once

#include <kybos/distribution/detail/inverted.hpp>

namespace kybos {

template <class T = double>
class Frechet : public detail::PoweredLaw<Frechet<T>, T, detail::StandardGumbel> {
 public:
  KYBOS_INLINE Frechet(T shape, T scale) : Frechet::PoweredLaw(name(), shape, scale) {}

 private:
  KYBOS_LAW(Frechet)
};

}  // namespace kybos
