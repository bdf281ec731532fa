// The normal between two bounds. It is worked out from the bound that is nearer to the mean, the anchor, in
// one of four ways, each of which keeps the digits that the others would lose.
#pragma once

#include <kybos/distribution/detail/formulas/attempts.hpp>

namespace kybos::detail {

class Truncation : public Takes<1> {
 public:
  /// The values are the bounds, or the finite numbers nearest to them.
  KYBOS_INLINE Truncation(double mean, double sigma, double low, double high, const Interval<double>& values)
      : values_(values), mean_(mean) {
    if (sigma == 0 || low == high) {
      anchor_ = values.nearest(mean);
      values_ = {anchor_, anchor_};
      return;
    }
    const double a = standardised(low, mean, sigma);
    const double b = standardised(high, mean, sigma);
    const double width = standardised(high, low, sigma);
    if (NormalStretch::is_short(a, width)) {
      anchor_ = low;
      unit_ = high - low;  // whose ratio to sigma may underflow
      stretch_ = NormalStretch(a, width);
      return;
    }
    from_top_ = a < -b;
    anchor_ = from_top_ ? high : low;
    unit_ = from_top_ ? -sigma : sigma;
    const double start = from_top_ ? -b : a;
    if (start > 0x1p30) {
      method_ = Method::tangent;
      tail_.start = tail_.hazard = smaller(start, Format<double>::max);
      cut_ = CutExponential<double>(product(tail_.hazard, width));
    } else if (start >= 7) {
      method_ = Method::tail;
      tail_ = NormalBeyond(start);
      cut_ = CutExponential<double>(tail_.decay(width));
    } else {
      method_ = Method::centre;
      const double past_start = normal_tail(absolute(start));
      before_ = start < 0 ? past_start : 1 - past_start;
      after_ = normal_tail(from_top_ ? -a : b);
      mass_ = (start < 0 ? 1 - past_start : past_start) - after_;
    }
  }

  KYBOS_INLINE const Interval<double>& values() const { return values_; }

  template <class In>
  KYBOS_INLINE auto operator()(const In& in) const {
    return quantile(in.level(0));
  }

  template <class Level, class V = typename Level::V>
  KYBOS_INLINE V quantile(const Level& level) const {
    V way;
    if (method_ == Method::centre) {
      const Sides<V> u = sides(level, from_top_);
      const V lower = fused(u.near, V(mass_), V(before_));
      const V upper = fused(u.far, V(mass_), V(after_));
      way = normal_quantile(lower, upper, lower - upper);
    } else if (method_ == Method::narrow) {
      way = stretch_.quantile(level.lower());
    } else {
      const V decay = cut_(level, from_top_);
      way = method_ == Method::tail ? tail_.offset(decay) : decay / V(tail_.hazard);
    }
    return values_.nearest(fused(way, V(unit_), V(method_ == Method::centre ? mean_ : anchor_)) + V(0));
  }

  /// These two are for an x between the bounds.
  KYBOS_FUNCTION double log_density(double x) const {
    const double log_unit = std::log(absolute(unit_));
    if (method_ == Method::centre) {
      return log_normal_density(standardised(x, mean_, unit_)) - std::log(mass_) - log_unit;
    }
    const double t = standardised(x, anchor_, unit_);
    if (method_ == Method::narrow) return -stretch_.decay(t) - std::log(stretch_.total()) - log_unit;
    return -t * (tail_.start + t / 2) + log_ratio(tail_.hazard, cut_.mass) - log_unit;
  }

  KYBOS_FUNCTION double cdf(double x, double low, double high) const {
    const double t = standardised(x, anchor_, unit_);
    if (method_ == Method::narrow) return stretch_.mass(t) / stretch_.total();
    const double left = standardised(from_top_ ? low : high, x, unit_);
    if (method_ == Method::tangent) return cut_.share(t * tail_.hazard, left * tail_.hazard, from_top_);
    // Just above the low bound, a difference of tails would cancel.
    const double sigma = absolute(unit_);
    const double a = standardised(low, mean_, sigma);
    const double way = standardised(x, low, sigma);
    if (NormalStretch::is_short(a, way))
      return std::exp(log_density(low) + std::log(sigma)) * way * NormalStretch(a, way).total();
    if (method_ == Method::tail) {
      return cut_.share(tail_.decay(t), t > 100 ? 0 : NormalBeyond(tail_.start + t).decay(left), from_top_);
    }
    const double z = standardised(x, mean_, sigma);
    return (a > 0 ? normal_tail(a) - normal_tail(z) : normal_tail(-z) - normal_tail(-a)) / mass_;
  }

 private:
  enum class Method : unsigned char {
    narrow,   // the density varies little: its series, from the low bound
    centre,   // the normal quantile of a level between those of the bounds
    tail,     // from 7 sigma on: the offset from the anchor, by its decay
    tangent,  // so far out that the density's logarithm is a line
  };

  Interval<double> values_;
  double mean_;
  double anchor_ = 0;
  double unit_ = 0;  // of the way from the anchor, or the mean, to a draw; negative from the top
  double before_ = 0, mass_ = 1, after_ = 0;  // of the whole normal, seen from the anchor
  NormalBeyond tail_;
  NormalStretch stretch_;
  CutExponential<double> cut_;
  Method method_ = Method::narrow;
  bool from_top_ = false;
};

}  // namespace kybos::detail
