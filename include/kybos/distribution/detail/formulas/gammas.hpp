// The gamma family, by Marsaglia and Tsang's method: d (1 + t)^3, for a normal t with variance 1 / (9 d). A
// shape below 1 takes a draw of shape + 1 times the boost u^(1 / shape), which is kept as its logarithm until
// the end so that nothing underflows early. The shapes 1/2, 1, 3/2 and 2 are sums of exponentials and half a
// squared normal, and reject nothing.
#pragma once

#include <kybos/distribution/detail/formulas/attempts.hpp>

namespace kybos::detail {

class StandardGamma {
 public:
  KYBOS_INLINE explicit StandardGamma(double shape) : shape_(shape) {
    if (shape <= 2 && shape + shape == static_cast<int>(shape + shape)) {
      halves_ = static_cast<int>(shape + shape);
    } else {
      d_ = shape < 1 ? shape + 2.0 / 3 : shape - 1.0 / 3;
      c_ = 1 / (3 * square_root(d_));
    }
  }

  KYBOS_INLINE double shape() const { return shape_; }
  KYBOS_INLINE bool is_boosted() const { return halves_ == 0 && shape_ < 1; }
  KYBOS_INLINE bool reads_one_field() const { return halves_ == 1 || halves_ == 2; }

  KYBOS_INLINE bool may_reject() const { return halves_ == 0; }

  /// 1 if it makes a normal of its first field, else 0.
  KYBOS_INLINE unsigned normals() const { return halves_ == 2 || halves_ == 4 ? 0 : 1; }

  /// Without the boost, from fields j and j + 1. The value is at least 2^-121, also where it is rejected.
  template <class In, class V = typename In::V>
  KYBOS_INLINE Attempt<V, MaskOf<V>> operator()(const In& in, int j) const {
    const V z = normals() == 1 ? in.normal(j) : V(0);
    if (halves_ == 0) return transformed(product(z, V(c_)), in.level(j + 1), in.screening);
    V sum = product(z * V(0.5), z);
    if (halves_ > 1) {
      const V first = halves_ == 3 ? V(1) : in.level(j).upper();
      sum = sum - log(halves_ == 2 ? first : product(first, in.level(j + 1).upper()));
    }
    return {sum, V(0) < V(1)};
  }

  /// From field j, which only a boosted gamma has.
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
  /// The chance of acceptance is exp(-x), where x is 3 d times the integral of s^3 / (1 + s) from 0 to t. A
  /// chord of 1 / (1 + s) bounds x by 3 d t^4 (1 + t / 5) / (4 (1 + t)), and a test below 1 minus that is
  /// almost the only kind that passes.
  template <class V, class Level>
  KYBOS_INLINE Attempt<V, MaskOf<V>> transformed(V normal, const Level& test, bool screening) const {
    const V t = larger(normal, V(0x1p-40 - 1));  // where no test passes
    const V base = t + V(1);
    const V square = t * t;
    auto accepted = test.upper() * base > square * square * fused(t, V(0.15 * d_), V(0.75 * d_));
    if (!screening && any(!accepted)) {
      const V integral = fused(square, fused(t, V(1.0 / 3), V(-0.5)), t - log(base));
      accepted = accepted || test.log_lower() < integral * V(-3) * V(d_);
    }
    return {product(base * base * base, V(d_)), accepted};
  }

  double shape_;
  double d_ = 0, c_ = 0;
  int halves_ = 0;  // of a shape that is a sum, else 0
};

/// The scale times a gamma, or divided by it.
template <bool Inverted>
struct GammaFormula {
  static constexpr int most_fields = 3;
  StandardGamma gamma;
  double scale;
  Interval<double> values;

  KYBOS_INLINE int fields() const { return gamma.is_boosted() ? 3 : gamma.reads_one_field() ? 1 : 2; }
  KYBOS_INLINE unsigned normals() const { return gamma.normals(); }
  KYBOS_INLINE bool is_screened() const { return gamma.may_reject(); }

  template <class In, class V = typename In::V>
  KYBOS_INLINE auto operator()(const In& in) const {
    const auto [value, accepted] = gamma(in, 0);
    const V x = gamma.boosted(in, 2, Inverted ? V(1) / value : value, scale, Inverted ? -1 : 1);
    return attempt(values.nearest(x), accepted);
  }
};

/// A normal over the root of a gamma of mean 1.
struct StudentFormula {
  static constexpr int most_fields = 4;
  StandardGamma gamma;
  Interval<double> values;
  double scale = square_root(gamma.shape());

  KYBOS_INLINE int fields() const { return gamma.is_boosted() ? 4 : 3; }
  KYBOS_INLINE unsigned normals() const { return gamma.normals() | 0b100; }
  KYBOS_INLINE bool is_screened() const { return gamma.may_reject() && !gamma.is_boosted(); }

  template <class In>
  KYBOS_INLINE auto operator()(const In& in) const {
    const auto [value, accepted] = gamma(in, 0);
    const auto x = gamma.boosted(in, 3, in.normal(2) / square_root(value), scale, -0.5);
    return attempt(values.nearest(x), accepted);
  }
};

/// The first of two gammas, over their sum; an attempt stands only if both are accepted. Where both shapes
/// are below 1, Joehnk's method puts their boosts alone in their place, and accepts if the sum is at most 1.
struct BetaFormula {
  static constexpr int most_fields = 5;
  StandardGamma a, b;

  KYBOS_INLINE int fields() const { return by_boosts() ? 2 : a.is_boosted() || b.is_boosted() ? 5 : 4; }
  KYBOS_INLINE unsigned normals() const { return by_boosts() ? 0 : a.normals() | b.normals() << 2; }

  KYBOS_INLINE bool is_screened() const {
    return !by_boosts() && (a.may_reject() || a.reads_one_field()) && (b.may_reject() || b.reads_one_field());
  }

  template <class In, class V = typename In::V>
  KYBOS_INLINE Attempt<V, MaskOf<V>> operator()(const In& in) const {
    if (by_boosts()) return of_boosts(in.level(0).log_lower(), in.level(1).log_lower());
    const auto first = a(in, 0);
    const auto second = b(in, 2);
    const V x = a.boosted(in, 4, first.value, 0.25);  // so that the sum is finite
    const V y = b.boosted(in, 4, second.value, 0.25);
    return {x / (x + y), first.accepted && second.accepted};
  }

 private:
  KYBOS_INLINE bool by_boosts() const { return a.shape() < 1 && b.shape() < 1; }

  /// The logarithm of each boost may be infinite, so they are compared in units of the least shape.
  template <class V>
  KYBOS_INLINE Attempt<V, MaskOf<V>> of_boosts(V log_u, V log_v) const {
    const double least = smaller(a.shape(), b.shape());
    const V x = product(log_u, V(least / a.shape()));
    const V y = product(log_v, V(least / b.shape()));
    const V unit(finite_reciprocal(least));
    const V ratio = scaled_exp(product(-absolute(x - y), unit), V(1));
    const V greater = exp(larger(product(larger(x, y), unit), V(-1)));
    return {where(x > y, V(1), ratio) / (ratio + V(1)), fused(greater, ratio, greater) <= V(1)};
  }
};

}  // namespace kybos::detail
