// Gumbel's distribution of largest values, with the CDF exp(-exp(-z)), where z = (x - location) / scale.
// Drawn by inversion.
#pragma once

#include <kybos/distribution/detail/inverted.hpp>

namespace kybos {

template <class T = double>
class Gumbel : public detail::ShiftedLaw<Gumbel<T>, T, detail::StandardGumbel> {
 public:
  /// With location 0 and scale 1.
  KYBOS_INLINE Gumbel() : Gumbel(0, 1) {}
  KYBOS_INLINE Gumbel(T location, T scale) : Gumbel::ShiftedLaw(name(), location, scale) {}

 private:
  KYBOS_LAW(Gumbel)
};

}  // namespace kybos
