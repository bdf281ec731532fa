// The standard normal's upper tail Q and its inverse, however far out, with the same bits everywhere.
#pragma once

#include <kybos/math/detail/with_fma.hpp>
#include <kybos/math/exp.hpp>
#include <kybos/math/inverse_normal.hpp>
#include <kybos/math/log.hpp>

namespace kybos::detail {

inline constexpr double log_root_two_pi = 0.918938533204672741780;

KYBOS_INLINE double log_normal_density(double z) { return -z * (z / 2) - log_root_two_pi; }

/// Q(z) over the density at z, for z from 0 to 2^1000.
template <class V>
KYBOS_INLINE V mills_ratio(V z) {
  const V inverse = V(1) / (z + V(5));
  return product(polynomial(fused(V(-10), inverse, V(1)), mills_series(0.0)), inverse);
}

/// Q(z), for any z but NaN.
KYBOS_INLINE double normal_tail(double z) {
  const double distance = absolute(z);
  if (distance < 0.75) return fused(-z, polynomial(z * z, centre_series(0.0)), 0.5);
  if (distance > 39) return z < 0 ? 1 : 0;
  const HighLow<double> exponent = two_product(distance, -distance / 2);
  const double ratio = mills_ratio(distance) * 0.398942280401432677940;
  const double tail = scaled_exp(exponent.high, fused(ratio, exponent.low, ratio));
  return z < 0 ? 1 - tail : tail;
}

/// The normal beyond a start from 7 to 2^30, in terms of the offset t from there.
struct NormalBeyond {
  double start = 0;
  double hazard = 0;  // 1 over Mills's ratio at the start

  NormalBeyond() = default;
  KYBOS_INLINE explicit NormalBeyond(double z) : start(z), hazard(1 / mills_ratio(z)) {}

  /// -log(Q(start + t) / Q(start)), from Mills's ratio there.
  template <class V>
  KYBOS_INLINE V decay(V t, V ratio) const {
    return fused(fused(t, V(0.5), V(start)), t, -log(product(ratio, V(hazard))));
  }

  /// For any t that is not negative.
  KYBOS_INLINE double decay(double t) const {
    if (t > 100) return Format<double>::infinity;
    return t * hazard < near ? product(fused(t, slope() / 2, hazard), t) : decay(t, mills_ratio(start + t));
  }

  /// The t with this decay, up to 750: Halley's steps from the root of the quadratic approximation.
  template <class V>
  KYBOS_INLINE V offset(V wanted) const {
    const V twice = wanted + wanted;
    const V guess = twice / (V(hazard) + square_root(fused(twice, V(slope()), V(hazard * hazard))));
    V t = improved(guess, wanted);
    const auto rough = absolute(t - guess) > V(0x1p-14);
    if (any(rough)) t = where(rough, improved(t, wanted), t);
    return where(wanted < V(near), guess, t);
  }

 private:
  /// Below this decay, the quadratic is the more accurate.
  static constexpr double near = 0x1p-15;

  template <class V>
  KYBOS_INLINE V improved(V t, V wanted) const {
    const V z = t + V(start);
    const V ratio = mills_ratio(z);
    const V excess = decay(t, ratio) - wanted;
    return t - excess * ratio / fused(excess * V(0.5), fused(z, ratio, V(-1)), V(1));
  }

  /// Of the hazard. Far out it is 1, and the difference has no digits left.
  KYBOS_INLINE double slope() const { return start > 0x1p13 ? 1 : product(hazard, hazard - start); }
};

/// The normal over a short stretch from a start, in terms of the part s of the way along it.
class NormalStretch {
 public:
  KYBOS_INLINE static bool is_short(double start, double width) {
    return width * (absolute(start) + width) < 0x1p-6;
  }

  NormalStretch() = default;

  /// The density's Taylor series follows from its differential equation.
  KYBOS_INLINE NormalStretch(double start, double width) : slope_(start * width), bend_(width * width) {
    double before = 0;
    double term = 1;
    KYBOS_UNROLL
    for (int n = 0; n < terms; ++n) {
      integral_[n] = product(term, 1.0 / (n + 1));
      const double next = product(fused(slope_, term, bend_ * before), -1.0 / (n + 1));
      before = term;
      term = next;
    }
    total_ = mass(1.0);
  }

  /// -log of the density, over that at the start.
  template <class V>
  KYBOS_INLINE V decay(V s) const {
    return product(fused(s, V(bend_ / 2), V(slope_)), s);
  }

  /// The integral of exp(-decay) up to s, and up to 1.
  template <class V>
  KYBOS_INLINE V mass(V s) const {
    return product(polynomial(s, integral_), s);
  }

  KYBOS_INLINE double total() const { return total_; }

  /// Two of Newton's steps from the uniform's quantile.
  template <class V>
  KYBOS_INLINE V quantile(V u) const {
    V s = u;
    for (int step = 0; step < 2; ++step) s = fused(fused(u, V(total_), -mass(s)), exp(decay(s)), s);
    return s;
  }

 private:
  static constexpr int terms = 13;
  double slope_ = 0, bend_ = 0, total_ = 1;
  Words<double, terms> integral_{};
};

/// The z with Q(z) = q, for q below Q(8).
KYBOS_OUT_OF_LINE double far_normal_quantile(double q) {
  return with_fma(
      [](double tail) { return 8 + NormalBeyond(8).offset(-35.0134371599145498955 - log_of_any(tail)); }, q);
}

/// The normal quantile of a level, given as u, 1 - u and 2u - 1 so that each keeps its digits.
template <class V>
KYBOS_INLINE V normal_quantile(V lower, V upper, V centred) {
  const V y = V(4) * lower * upper;
  const V least(0x1p-50);
  const V z = inverse_normal(normal_cell(centred, clamp(y, least, V(1))));
  const auto far = [](double p, double q) {
    return p < q ? -far_normal_quantile(p) : far_normal_quantile(q);
  };
  return patched(y < least, z, far, lower, upper);
}

}  // namespace kybos::detail
