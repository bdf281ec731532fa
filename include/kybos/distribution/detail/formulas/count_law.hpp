// The Poisson, binomial and negative binomial laws as one, and their quantile by summing masses: the slow,
// sure way.
#pragma once

#include <kybos/math/level.hpp>
#include <kybos/math/saddle_point.hpp>

namespace kybos::detail {

struct CountLaw {
  enum class Kind : unsigned char { poisson, binomial, negative_binomial };

  Kind kind;
  double size;  // the mean, the trials or the successes
  double p = 0;

  /// mass(k + 1) / mass(k) is (top - slope k) / (k + 1).
  KYBOS_INLINE double slope() const {
    return kind == Kind::poisson ? 0 : kind == Kind::binomial ? p / (1 - p) : p - 1;
  }
  KYBOS_INLINE double top() const { return kind == Kind::poisson ? size : product(size, absolute(slope())); }

  KYBOS_INLINE double log_first_mass() const {
    return kind == Kind::poisson ? -size : product(size, kind == Kind::binomial ? log1p(-p) : log_of_any(p));
  }

  /// For a law of more than one point, and a k in its support.
  KYBOS_INLINE double log_mass(double k) const {
    if (kind == Kind::poisson) return log_poisson(k, size);
    return kind == Kind::binomial ? log_binomial(k, size - k, p)
                                  : log_binomial(size, k, p) + log_ratio(size, size + k);
  }

  /// The least k that leaves a mass of `lower` or more up to it, and so `upper` or less above. Both are at
  /// least 2^-53. The work grows with the standard deviation.
  KYBOS_INLINE double quantile(double lower, double upper, double guess) const {
    // It sums the smaller tail from outside, so that nothing cancels.
    const double outwards = lower < upper ? -1 : 1;
    const double wanted = smaller(lower, upper);
    double k = guess;
    double mass = 0;
    double beyond = 0;
    for (double stride = 1;; stride *= 2) {
      k = clamp(fused(outwards, stride, k), 0.0, last());
      mass = exp_of_any(log_mass(k));
      beyond = sum_beyond(k, mass, outwards);
      if (beyond < wanted) break;
    }
    for (; beyond + mass < wanted; k -= outwards) {
      beyond += mass;
      mass = next_mass(k, mass, -outwards);
    }
    return k;
  }

 private:
  KYBOS_INLINE double last() const { return kind == Kind::binomial ? size : Format<double>::infinity; }

  KYBOS_INLINE double next_mass(double k, double mass, double direction) const {
    return product(mass,
                   direction > 0 ? fused(-slope(), k, top()) / (k + 1) : k / fused(-slope(), k - 1, top()));
  }

  KYBOS_INLINE double sum_beyond(double k, double mass, double direction) const {
    double sum = 0;
    for (; k != (direction > 0 ? last() : 0) && mass > sum * 0x1p-58; k += direction) {
      mass = next_mass(k, mass, direction);
      sum += mass;
    }
    return sum;
  }
};

KYBOS_OUT_OF_LINE u64 summed_quantile(CountLaw law, Sides<double> u, double guess) {
  return with_fma([](CountLaw of, Sides<double> at,
                     double near) { return to_integer(of.quantile(at.near, at.far, near)); },
                  law, u, guess);
}

}  // namespace kybos::detail
