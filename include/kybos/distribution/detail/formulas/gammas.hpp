// The gamma family, by Marsaglia and Tsang's method: d (1 + t)^3, for a normal t with variance 1 / (9 d). A
// shape below 1 takes a draw of shape + 1 times the boost u^(1 / shape), which is kept as its logarithm until
// the end so that nothing underflows early.
#pragma once

#include <kybos/distribution/detail/formulas/attempts.hpp>

namespace kybos::detail {

class StandardGamma {
 public:
  KYBOS_INLINE explicit StandardGamma(double shape)
      : shape_(shape), d_(shape < 1 ? shape + 2.0 / 3 : shape - 1.0 / 3), c_(1 / (3 * square_root(d_))) {}

  KYBOS_INLINE double shape() const { return shape_; }
  KYBOS_INLINE bool is_boosted() const { return shape_ < 1; }

  /// Without the boost, from fields j and j + 1. The value is at least 2^-121, also where it is rejected.
  template <class In, class V = typename In::V>
  KYBOS_INLINE Attempt<V, MaskOf<V>> operator()(const In& in, int j) const {
    const V t = product(in.normal(j), V(c_));
    const V base = larger(t + V(1), V(0x1p-40));
    const V square = t * t;
    // The chance of acceptance is exp(-3 d R), where R is the integral of s^3 / (1 + s) from 0 to t. A chord
    // of 1 / (1 + s) bounds R by t^4 (1 + t / 5) / (4 (1 + t)), which leaves almost only rejections in doubt.
    const auto test = in.level(j + 1);
    auto accepted = test.upper() * base > square * square * fused(t, V(0.15 * d_), V(0.75 * d_));
    if (any(!accepted)) {
      const V minus_r = fused(square, fused(t, V(-1.0 / 3), V(0.5)), log(base) - t);
      accepted = accepted || test.log_lower() < minus_r * V(3) * V(d_);
    }
    return {product(base * base * base, V(d_)), accepted && t > V(-1)};
  }

  /// From field j, which a shape of 1 or more does not have.
  template <class In, class V = typename In::V>
  KYBOS_INLINE V log_boost(const In& in, int j) const {
    return product(in.level(j).log_lower(), V(finite_reciprocal(shape_)));
  }

  /// value scale boost^power.
  template <class In, class V>
  KYBOS_INLINE V boosted(const In& in, int j, V value, double scale, double power = 1) const {
    if (!is_boosted()) return product(value, V(scale));
    return scaled_exp(product(log_boost(in, j), V(power)), value, V(scale));
  }

 private:
  double shape_, d_, c_;
};

/// For a formula of a gamma, then as many normals as Extra, then the boost.
template <int Extra>
struct OneGamma {
  static constexpr int most_fields = 3 + Extra;
  static constexpr int boost_field = 2 + Extra;
  StandardGamma gamma;

  KYBOS_INLINE int fields() const { return gamma.is_boosted() ? most_fields : most_fields - 1; }
  KYBOS_INLINE static constexpr unsigned normals() { return 1U | Extra << 2; }
};

/// The scale times a gamma, or divided by it.
template <bool Inverted>
struct GammaFormula : OneGamma<0> {
  double scale;
  Interval<double> values;

  template <class In, class V = typename In::V>
  KYBOS_INLINE auto operator()(const In& in) const {
    const auto [value, accepted] = gamma(in, 0);
    const V x = gamma.boosted(in, boost_field, Inverted ? V(1) / value : value, scale, Inverted ? -1 : 1);
    return attempt(values.nearest(x), accepted);
  }
};

/// A normal over the root of a gamma of mean 1.
struct StudentFormula : OneGamma<1> {
  Interval<double> values;
  double scale = square_root(gamma.shape());

  template <class In>
  KYBOS_INLINE auto operator()(const In& in) const {
    const auto [value, accepted] = gamma(in, 0);
    const auto x = gamma.boosted(in, boost_field, in.normal(2) / square_root(value), scale, -0.5);
    return attempt(values.nearest(x), accepted);
  }
};

/// The first of two gammas, over their sum. An attempt stands only if both are accepted.
struct BetaFormula {
  static constexpr int most_fields = 6;
  StandardGamma a, b;

  KYBOS_INLINE int fields() const { return 4 + (a.is_boosted() ? 1 : 0) + (b.is_boosted() ? 1 : 0); }
  KYBOS_INLINE static constexpr unsigned normals() { return 0b101; }

  template <class In, class V = typename In::V>
  KYBOS_INLINE auto operator()(const In& in) const {
    const auto first = a(in, 0);
    const auto second = b(in, 2);
    V x = product(first.value, V(0.25));  // so that the sum is finite
    V y = product(second.value, V(0.25));
    if (fields() > 4) {
      const V log_odds = log_boost_ratio(in);
      const auto first_leads = log_odds > V(0);
      const V lesser = scaled_exp(-absolute(log_odds), where(first_leads, y, x));
      x = where(first_leads, x, lesser);
      y = where(first_leads, lesser, y);
    }
    return attempt(x / (x + y), first.accepted && second.accepted);
  }

 private:
  /// Each of the two logarithms alone may be infinite.
  template <class In, class V = typename In::V>
  KYBOS_INLINE V log_boost_ratio(const In& in) const {
    if (!b.is_boosted()) return a.log_boost(in, 4);
    if (!a.is_boosted()) return -b.log_boost(in, 4);
    const double least = smaller(a.shape(), b.shape());
    const V second = product(in.level(5).log_lower(), V(least / b.shape()));
    return product(fused(in.level(4).log_lower(), V(least / a.shape()), -second),
                   V(finite_reciprocal(least)));
  }
};

}  // namespace kybos::detail
