// The Laplace distribution, with density exp(-|z|) / (2 scale), where z = (x - location) / scale. Drawn by
// inversion.
#pragma once

#include <kybos/distribution/detail/inverted.hpp>

namespace kybos {

template <class T = double>
class Laplace : public detail::ShiftedLaw<Laplace<T>, T, detail::StandardLaplace> {
 public:
  /// With location 0 and scale 1.
  KYBOS_INLINE Laplace() : Laplace(0, 1) {}
  KYBOS_INLINE Laplace(T location, T scale) : Laplace::ShiftedLaw(name(), location, scale) {}

 private:
  KYBOS_LAW(Laplace)
};

}  // namespace kybos
