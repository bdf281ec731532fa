// The Pareto distribution, with the CDF 1 - (scale / x)^shape for x >= scale. Drawn by inversion.
#pragma once

#include <kybos/distribution/detail/inverted.hpp>

namespace kybos {

template <class T = double>
class Pareto : public detail::PoweredLaw<Pareto<T>, T, detail::StandardExponential> {
 public:
  KYBOS_INLINE Pareto(T shape, T scale) : Pareto::PoweredLaw(name(), shape, scale) {}

 private:
  KYBOS_LAW(Pareto)
};

}  // namespace kybos
