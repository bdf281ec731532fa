// Angles, directions and points in a ball.
#pragma once

#include <kybos/distribution/detail/formulas/attempts.hpp>
#include <kybos/math/angles.hpp>

namespace kybos::detail {

/// Best and Fisher's rejection from a wrapped Cauchy, which accepts at least 65% of the attempts. It works
/// with the tangent of half the angle, where their cosine would round to 1 for a large kappa.
class VonMisesFormula : public Takes<2> {
 public:
  KYBOS_INLINE VonMisesFormula(double mean, double kappa)
      : mean_(mean), least_(0.5 + 0.25 / (square_root(fused(kappa, kappa, 0.25)) + kappa)) {
    const double sum = fused(0.5, least_, kappa);
    width_ = square_root(least_ / 2) / square_root(sum);
    growth_ = least_ * (kappa / sum);
  }

  template <class In, class V = typename In::V>
  KYBOS_INLINE auto operator()(const In& in) const {
    const Slope<V> cauchy = tangent(in.level(0));
    const Slope<V> half{product(cauchy.rise, V(width_)), cauchy.run};
    const V length = fused(half.rise, half.rise, half.run * half.run);
    const V c = fused(cauchy.rise * cauchy.rise / length, V(growth_), V(least_));
    const auto accepted = in.level(1).lower() < c * exp(V(1) - smaller(c, V(100)));
    return attempt(fused(arctangent(half), V(2), V(mean_)), accepted);
  }

 private:
  double mean_;
  double least_;  // kappa (r - cos(angle)) at the mean, in their terms
  double width_ = 0, growth_ = 0;
};

/// Whether a direction comes from an angle and, on the sphere, a uniform height.
template <int N>
inline constexpr bool has_angles = N == 2 || N == 3;

template <int N>
struct DirectionFormula : Takes<has_angles<N> ? N - 1 : N> {
  template <class In, class V = typename In::V>
  KYBOS_INLINE Words<V, N> operator()(const In& in) const {
    if constexpr (N == 2) {
      return on_circle(in.level(0), V(1));
    } else if constexpr (N == 3) {
      const auto height = in.level(1);
      const Words<V, 2> ring = on_circle(in.level(0), square_root(V(4) * height.lower() * height.upper()));
      return {ring[0], ring[1], height.centred()};
    } else {
      Words<V, N> point;
      V sum(0);
      for (int i = 0; i < N; ++i) {
        point[i] = in.normal(i);  // which is never 0
        sum = fused(point[i], point[i], sum);
      }
      const V length = square_root(sum);
      for (int i = 0; i < N; ++i) point[i] = point[i] / length;
      return point;
    }
  }
};

template <int N>
struct BallFormula : Takes<DirectionFormula<N>::most_fields + 1> {
  double radius;

  template <class In, class V = typename In::V>
  KYBOS_INLINE Words<V, N> operator()(const In& in) const {
    Words<V, N> point = DirectionFormula<N>()(in);
    const auto u = in.level(DirectionFormula<N>::most_fields);
    const V distance =
        (N == 2 ? square_root(u.lower()) : exp(product(u.log_lower(), V(1.0 / N)))) * V(radius);
    KYBOS_UNROLL
    for (int i = 0; i < N; ++i) point[i] = product(point[i], distance);
    return point;
  }
};

}  // namespace kybos::detail
