// The normal between two bounds. It is worked out from the bound that is nearer to the mean, the anchor, in
// one of three ways, each of which keeps the digits that the others would lose.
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
    from_top_ = a < -b;
    anchor_ = from_top_ ? high : low;
    unit_ = from_top_ ? -sigma : sigma;
    const double start = from_top_ ? -b : a;
    width_ = standardised(high, low, sigma);
    if (width_ < 0x1p-17 || start > 0x1p30) {
      prepare_tangent(start, high - low);
    } else if (start >= 7) {
      method_ = Method::tail;
      tail_ = NormalBeyond(start);
      cut_ = CutExponential<double>(tail_.decay(width_));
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
    } else {
      const V decay = cut_(level, from_top_);
      way = method_ == Method::tail ? tail_.offset(decay) : product(decay, V(per_decay_));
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
    if (method_ == Method::tangent) return -t / per_decay_ - std::log(per_decay_ * cut_.mass) - log_unit;
    return -t * (tail_.start + t / 2) + std::log(tail_.hazard / cut_.mass) - log_unit;
  }

  KYBOS_FUNCTION double cdf(double x, double low, double high) const {
    if (method_ == Method::centre) {
      const double z = standardised(x, mean_, absolute(unit_));
      const double outside = from_top_ ? after_ : before_;
      return (normal_tail(-z) - outside) / mass_;
    }
    const double t = standardised(x, anchor_, unit_);
    const double left = standardised(from_top_ ? low : high, x, unit_);
    if (method_ == Method::tangent) return cut_.share(t / per_decay_, left / per_decay_, from_top_);
    const double beyond = t > 100 ? 0 : NormalBeyond(tail_.start + t).decay(left);
    return cut_.share(tail_.decay(t), beyond, from_top_);
  }

 private:
  enum class Method : unsigned char {
    tangent,  // so narrow or so far out that the density's logarithm is a line
    tail,     // from 7 sigma on: the offset from the anchor, by its decay
    centre,   // the normal quantile of a level between those of the bounds
  };

  /// Where the density falls little, the span is the unit, since its ratio to sigma may underflow.
  KYBOS_INLINE void prepare_tangent(double start, double span) {
    const double rate = smaller(start > 0x1p30 ? start : fused(0.5, width_, start), Format<double>::max);
    const double decay = larger(product(rate, width_), 0x1p-80);
    cut_ = CutExponential<double>(decay);
    per_decay_ = 1 / (decay < 1 ? decay : rate);
    if (decay < 1) unit_ = from_top_ ? -span : span;
  }

  Interval<double> values_;
  double mean_;
  double anchor_ = 0;
  double unit_ = 0;   // of the way from the anchor, or the mean, to a draw; negative from the top
  double width_ = 0;  // between the bounds, in sigmas
  double per_decay_ = 0;
  double before_ = 0, mass_ = 1, after_ = 0;  // of the whole normal, seen from the anchor
  NormalBeyond tail_;
  CutExponential<double> cut_;
  Method method_ = Method::tangent;
  bool from_top_ = false;
};

}  // namespace kybos::detail
