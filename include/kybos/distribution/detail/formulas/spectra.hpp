// The spectra of physics.
#pragma once

#include <kybos/distribution/detail/formulas/attempts.hpp>

namespace kybos::detail {

/// The squared length of a normal vector in three dimensions, with variances of 1/2 and a mean `drift` long.
/// Two of the dimensions together are an exponential.
template <class In, class V = typename In::V>
KYBOS_INLINE V maxwellian_energy(const In& in, double drift) {
  const V along = fused(in.normal(0), V(0.707106781186547524401), V(drift));
  return fused(along, along, -in.level(1).log_upper());
}

struct MaxwellFormula : Takes<2, 1> {
  double sigma;
  Interval<double> values;

  template <class In, class V = typename In::V>
  KYBOS_INLINE V operator()(const In& in) const {
    return values.nearest(product(square_root(maxwellian_energy(in, 0) * V(2)), V(sigma)));
  }
};

/// Watt's spectrum is that of a Maxwellian which drifts.
struct WattFormula : Takes<2, 1> {
  double a, drift;
  Interval<double> values;

  template <class In, class V = typename In::V>
  KYBOS_INLINE V operator()(const In& in) const {
    return values.nearest(product(maxwellian_energy(in, drift), V(a)));
  }
};

/// Barnett and Canfield's series: a gamma of shape 4, over a whole number j whose weight is 1 / j^4.
struct PlanckFormula : Takes<5> {
  static constexpr double later_weights = 0.0823232337111381915160;  // from j = 2 on
  double temperature;
  Interval<double> values;

  template <class In, class V = typename In::V>
  KYBOS_INLINE V operator()(const In& in) const {
    const V wanted = in.level(4).lower() * V(1 + later_weights);
    V inverse(1);
    double rest = later_weights;
    for (double j = 2; any(wanted < V(rest)); ++j) {
      const double term = 1 / j;
      inverse = where(wanted < V(rest), V(term), inverse);
      rest = fused(-term * term, term * term, rest);
    }
    const V all = (in.level(0).upper() * in.level(1).upper()) * (in.level(2).upper() * in.level(3).upper());
    return values.nearest(product(-log(all) * inverse, V(temperature)));
  }
};

/// The kinetic energy x has the density sqrt(x) (1 + x) sqrt(2 + x) exp(-x / temperature). Canfield, Howard
/// and Liang bound sqrt(2 + x) by sqrt(2) + sqrt(x), which gives a mixture of gammas of shapes 3/2, 2, 5/2
/// and 3, and accepts at least 70% of the attempts.
class MaxwellJuttnerFormula : public Takes<5, 1> {
 public:
  KYBOS_INLINE MaxwellJuttnerFormula(double temperature, const Interval<double>& values)
      : root_(square_root(temperature)), values_(values) {
    const double r = smaller(root_, 0x1p100);     // by then only the last weight counts
    const double first = 1.25331413731550025121;  // sqrt(pi / 2)
    const double second = first + r;
    const double third = fused(r * r, 1.5 * first, second);
    const double inverse = 1 / fused(r * r, r + r, third);
    sums_ = {first * inverse, second * inverse, third * inverse};
  }

  template <class In, class V = typename In::V>
  KYBOS_INLINE auto operator()(const In& in) const {
    const V choice = in.level(3).lower();
    const auto past_first = choice > V(sums_[0]);
    const auto last = choice > V(sums_[2]);
    const auto whole = last || (past_first && choice <= V(sums_[1]));
    // Field 0 is half a squared normal where the shape has a half, and the third exponential of shape 3.
    const V uniforms = in.level(1).upper() * where(past_first, in.level(2).upper(), V(1)) *
                       where(last, in.level(0).upper(), V(1));
    const V z = where(whole, V(0), in.normal(0));
    const V root = product(square_root(fused(z * V(0.5), z, -log(uniforms))), V(root_));
    const V x = product(root, root);
    const V other = where(x < V(0x1p100), square_root(x + V(2)), root);
    const auto accepted = in.level(4).lower() * (root + V(1.41421356237309504880)) < other;
    return attempt(values_.nearest(product(root, other)), accepted);
  }

 private:
  double root_;  // of the temperature
  Interval<double> values_;
  Words<double, 3> sums_{};
};

}  // namespace kybos::detail
