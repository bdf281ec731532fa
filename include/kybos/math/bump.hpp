// The tails of a smooth density with one peak, by quadrature, for laws that have no closed form or one that
// cancels.
#pragma once

#include <kybos/core/detail/lanes.hpp>
#include <kybos/math/detail/series.hpp>

namespace kybos::detail {

template <class Shape>
struct Bump {
  Shape shape;  // in proportion to the density
  double low, middle, high;
  double reach;  // going this far away from the middle, from anywhere, leaves out less than a rounding error

  KYBOS_FUNCTION double total() const { return reach * both_sides(); }

  /// The share of the total below x, or above it.
  KYBOS_FUNCTION double tail(double x, bool upper) const {
    const bool above = x > middle;
    const double share = absolute(x - middle) > 30 * reach ? 0 : outwards(x, above) / both_sides();
    return upper == above ? share : 1 - share;
  }

 private:
  KYBOS_FUNCTION double both_sides() const { return outwards(middle, false) + outwards(middle, true); }

  /// Gauss and Legendre's rule, on panels that widen away from x, since a far tail falls fastest there.
  /// The unit of length is the reach.
  KYBOS_FUNCTION double outwards(double x, bool upwards) const {
    constexpr auto nodes = gauss_nodes(0.0);
    constexpr auto weights = gauss_weights(0.0);
    const double length = clamp(upwards ? high - x : x - low, 0.0, reach);
    const double direction = upwards ? 1 : -1;
    double sum = 0;
    double start = 0;
    for (double end = reach / 32; start < length; end = smaller(2 * end, end + reach / 4)) {
      const double half = (smaller(end, length) - start) / 2;
      for (int i = 0; i < decltype(nodes)::size(); ++i) {
        sum += half / reach * weights[i] *
               (shape(x + direction * (start + half * (1 - nodes[i]))) +
                shape(x + direction * (start + half * (1 + nodes[i]))));
      }
      start = end;
    }
    return sum;
  }
};

template <class Shape>
KYBOS_INLINE Bump<Shape> bump_of(const Shape& shape, double low, double middle, double high, double reach) {
  return {shape, low, middle, high, reach};
}

}  // namespace kybos::detail
