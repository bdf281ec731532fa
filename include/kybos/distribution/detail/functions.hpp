// The members pdf, logpdf (pmf, logpmf), cdf and quantile. These bases settle the ends of the support, point
// masses and bad arguments, and ask the distribution only about the inside, in doubles:
//
//   Interval ends() const;         // of the support; infinite, or the largest count, where it has none
//   double log_density(x) const;   // between the ends, or at one; also `density`, if that is more exact
//   double cumulative(x) const;    // from the low end to just below the high one
//   auto inverse(double u) const;  // inside (0, 1)
//
// A real law with no closed form gives `tail(x, upper)` and a typical value, `centre()`, for the last two.
#pragma once

#include <kybos/core/errors.hpp>
#include <kybos/math/generalised_inverse.hpp>
#include <kybos/math/interval.hpp>

/// Opens a distribution's private part.
#define KYBOS_LAW(Name)                \
  template <class, class>              \
  friend class detail::RealFunctions;  \
  template <class, class>              \
  friend class detail::CountFunctions; \
  KYBOS_INLINE static constexpr const char* name() { return #Name; }

namespace kybos::detail {

template <class T>
KYBOS_INLINE Interval<T> whole_line(T location, T scale) {
  if (scale == 0) return {location, location};
  return {-Format<T>::infinity, Format<T>::infinity};
}

template <class T>
KYBOS_INLINE Interval<T> half_line(T scale, T start = 0) {
  return {start, scale == 0 ? start : Format<T>::infinity};
}

/// The logarithm of x^power / scale^(power + 1) at x = 0.
KYBOS_INLINE double log_density_at_zero(double power, double scale) {
  return power == 0 ? -std::log(scale) : power > 0 ? -Format<double>::infinity : Format<double>::infinity;
}

template <class Self, class T>
class RealFunctions {
 public:
  using result_type = T;

  /// The density. That of a single point is infinite there.
  KYBOS_FUNCTION T pdf(T x) const {
    return static_cast<T>(is_inside(x) ? self().density(double{x}) : std::exp(wide_logpdf(x)));
  }

  KYBOS_FUNCTION T logpdf(T x) const { return static_cast<T>(wide_logpdf(x)); }

  /// The chance of a draw of at most x.
  KYBOS_FUNCTION T cdf(T x) const {
    const Interval<T> ends = self().ends();
    if (x >= ends.high) return 1;
    if (!(x > ends.low)) return x <= ends.low ? 0 : x;
    return static_cast<T>(clamp(self().cumulative(double{x}), 0.0, 1.0));
  }

  /// The least x with cdf(x) >= u. For u = 0, the low end of the support.
  KYBOS_FUNCTION T quantile(T u) const {
    probability_parameter(Self::name(), "u", u);
    const Interval<T> ends = self().ends();
    if (u == 0 || u == 1 || ends.low == ends.high) return u == 0 ? ends.low : ends.high;
    return finite_ends().nearest(static_cast<T>(self().inverse(double{u})));
  }

 private:
  KYBOS_INLINE const Self& self() const { return static_cast<const Self&>(*this); }

  KYBOS_INLINE bool is_inside(T x) const {
    const Interval<T> ends = self().ends();
    return ends.low < ends.high && ends.low <= x && x <= ends.high && is_finite(x);
  }

  KYBOS_INLINE double wide_logpdf(T x) const {
    constexpr double infinity = Format<double>::infinity;
    if (is_inside(x)) return self().log_density(double{x});
    if (!(absolute(x) >= 0)) return double{x};
    return x == self().ends().low && is_finite(x) ? infinity : -infinity;
  }

  KYBOS_INLINE Interval<T> finite_ends() const {
    return {finite_values<T>().nearest(self().ends().low), finite_values<T>().nearest(self().ends().high)};
  }

  // A distribution hides these three with its own, where it has them.
  KYBOS_INLINE double density(double x) const { return std::exp(self().log_density(x)); }
  KYBOS_INLINE double cumulative(double x) const { return self().tail(x, false); }

  /// Above the median it inverts the upper tail, which has the digits that 1 - tail has lost.
  KYBOS_INLINE T inverse(double u) const {
    const Interval<T> inside = finite_ends();
    const bool upper = u > 0.5;
    const T start = self().ends().low;
    const auto rising = [&](T x) {
      const double tail = x <= start ? (upper ? 1.0 : 0.0) : self().tail(double{x}, upper);
      return upper ? -tail : tail;
    };
    const T centre = inside.nearest(static_cast<T>(self().centre()));
    if (u == 0.5 && rising(centre) == u) return centre;  // a median of 0 has many neighbours that round alike
    return generalised_inverse(rising, upper ? u - 1 : u, inside.low, inside.high, centre);
  }
};

/// Its law gives a guess at a quantile as its `inverse`, which the cdf then settles.
template <class Self, class T>
class CountFunctions {
 public:
  using result_type = T;

  /// The chance of a draw of k.
  KYBOS_FUNCTION double pmf(std::int64_t k) const {
    return is_inside(k) ? self().density(k) : std::exp(logpmf(k));
  }

  KYBOS_FUNCTION double logpmf(std::int64_t k) const {
    if (is_inside(k)) return self().log_density(k);
    return k == self().ends().low ? 0 : -Format<double>::infinity;
  }

  /// The chance of a draw of at most k.
  KYBOS_FUNCTION double cdf(std::int64_t k) const {
    const Interval<i64> ends = self().ends();
    return k < ends.low ? 0 : k >= ends.high ? 1 : self().cumulative(k);
  }

  /// The same for a real x, which need not be a count.
  template <Real X>
  KYBOS_FUNCTION double pmf(X x) const {
    return is_count(x) ? pmf(static_cast<i64>(x)) : absolute(x) >= 0 ? 0 : double{x};
  }

  template <Real X>
  KYBOS_FUNCTION double logpmf(X x) const {
    return is_count(x) ? logpmf(static_cast<i64>(x)) : std::log(pmf(x));
  }

  template <Real X>
  KYBOS_FUNCTION double cdf(X x) const {
    return is_count(round_down(x)) ? cdf(static_cast<i64>(x)) : x < 0 ? 0 : x > 0 ? 1 : double{x};
  }

  /// The least k with cdf(k) >= u. For u = 0 and 1, the ends of the support.
  KYBOS_FUNCTION T quantile(double u) const {
    probability_parameter(Self::name(), "u", u);
    const Interval<i64> ends = self().ends();
    if (u == 0 || u == 1 || ends.low == ends.high) return static_cast<T>(u == 0 ? ends.low : ends.high);
    const auto guess = static_cast<i64>(clamp(self().inverse(u), 0.0, 0x1.FFFFFFFFFFFFFp62));
    return static_cast<T>(generalised_inverse([&](i64 k) { return cdf(k); }, u, ends.low, ends.high, guess));
  }

 private:
  KYBOS_INLINE const Self& self() const { return static_cast<const Self&>(*this); }

  KYBOS_INLINE double density(i64 k) const { return std::exp(self().log_density(k)); }

  KYBOS_INLINE bool is_inside(i64 k) const {
    const Interval<i64> ends = self().ends();
    return ends.low < ends.high && ends.low <= k && k <= ends.high;
  }
};

}  // namespace kybos::detail
