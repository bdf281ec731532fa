// A level is a probability u, in the forms that keep the digits of its tails. A quantile formula is written
// once over levels, and so serves both draws and the `quantile` member.
#pragma once

#include <kybos/math/normal_tail.hpp>

namespace kybos::detail {

/// The open uniform of a field of 23 or 52 bits, on lanes.
template <class Bits>
struct GridLevel {
  using V = decltype(as_real(Bits()));
  Bits k;

  KYBOS_INLINE V lower() const { return open_unit(k); }
  KYBOS_INLINE V upper() const { return open_unit_complement(k); }
  KYBOS_INLINE V centred() const { return centred_unit(k); }
  KYBOS_INLINE V log_lower() const { return log(lower()); }
  KYBOS_INLINE V log_upper() const { return log(upper()); }
  KYBOS_INLINE V normal() const { return inverse_normal(k); }

  /// The logarithm of something that may be as small as a tail of the level.
  KYBOS_INLINE static V logarithm(V x) { return log(x); }
};

/// Any double between 0 and 1.
struct AnyLevel {
  using V = double;
  double u;

  KYBOS_INLINE V lower() const { return u; }
  KYBOS_INLINE V upper() const { return 1 - u; }
  KYBOS_INLINE V centred() const { return (u + u) - 1; }
  KYBOS_INLINE V log_lower() const { return log_of_any(u); }
  KYBOS_INLINE V log_upper() const { return log1p(-u); }
  KYBOS_INLINE V normal() const { return normal_quantile(lower(), upper(), centred()); }
  KYBOS_INLINE static V logarithm(V x) { return log_of_any(x); }
};

/// u and 1 - u, exchanged for a law that is worked out from its upper end.
template <class V>
struct Sides {
  V near, far;
};

template <class Level>
KYBOS_INLINE Sides<typename Level::V> sides(const Level& u, bool from_top) {
  if (from_top) return {u.upper(), u.lower()};
  return {u.lower(), u.upper()};
}

/// The standard exponential law, cut off at a limit.
template <class T>
struct CutExponential {
  T mass = 1;  // 1 - exp(-limit)
  T rest = 0;  // exp(-limit)

  CutExponential() = default;

  KYBOS_INLINE explicit CutExponential(double limit) {
    const bool small = limit < 0.25;
    const double lesser = small ? -expm1(-limit) : limit > 750 ? 0 : exp_of_any(-limit);
    mass = static_cast<T>(small ? lesser : 1 - lesser);
    rest = static_cast<T>(small ? 1 - lesser : lesser);
  }

  /// The quantile: -log(1 - u mass).
  template <class Level>
  KYBOS_INLINE auto operator()(const Level& level, bool from_top) const {
    using V = typename Level::V;
    const Sides<V> u = sides(level, from_top);
    const V part = product(u.near, V(mass));
    const auto small = part < V(T{0.5});
    const V left = where(small, V(1) - part, fused(u.near, V(rest), u.far));
    // What the subtraction rounded away, times a rough 1 / left.
    const V lost = where(small, part - (V(1) - left), V(0));
    return fused(lost, V(2) - left, -Level::logarithm(left));
  }

  /// The share below x, or above it, where x + beyond is the limit.
  KYBOS_FUNCTION double share(double x, double beyond, bool above) const {
    return (above ? exp_of_any(-x) * -expm1(-beyond) : -expm1(-x)) / double{mass};
  }
};

}  // namespace kybos::detail
