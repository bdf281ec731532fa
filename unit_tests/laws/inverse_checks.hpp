// Holds a map from probabilities to values, a quantile function or a sampler fed chosen bits, to the exact
// one.
#pragma once

#include <functional>

#include "verdict.hpp"

namespace kybos::test {

/// `accepts(u)` says whether the map can be given that u.
inline void check_inverse(const Case<double>& subject, const char* what,
                          const std::function<bool(double)>& accepts,
                          const std::function<double(double)>& inverse, Verdict& verdict) {
  const Precision& type = subject.kind->precision;
  for (const auto& [u, x, condition] : subject.reference.quantiles) {
    if (accepts(u)) verdict.near(what, u, inverse(u), x, std::abs(type.saturated(x)) * condition, type);
  }
}

/// A discrete law must step past each count at that count's CDF: `below` and `above` are levels on either
/// side.
inline void check_step(const Reference<int64_t>::Point& point, double below, double above, const char* what,
                       const std::function<int64_t(double)>& inverse, Verdict& verdict) {
  for (const bool past : {false, true}) {
    const double u = past ? above : below;
    if (u <= 0 || u >= 1) continue;
    const int64_t k = inverse(u);
    if ((k > point.x) != past)
      verdict.require(false, what, u, k, "cdf(" + text(point.x) + ") is " + text(point.cdf()));
  }
}

/// A sampler that sums masses may misplace a step by this many values of its uniform, since its first mass is
/// the exponential of a rounded number as large. In a far tail it may not.
inline constexpr double allowed_cells = 16;

inline void check_drawn_step(const Reference<int64_t>::Point& point,
                             const std::function<int64_t(double)>& draw, Verdict& verdict) {
  const double tail = std::abs(point.tail) * 0x1p52;
  const double doubt = allowed_roundings * std::abs(point.tail) * point.tail_condition +
                       (std::abs(point.tail) > 0x1p-20 ? allowed_cells : 0);
  // The nearest open uniforms on each side, as distances from the tail's end.
  const double outer = (std::floor(tail - doubt - 0.5) + 0.5) * 0x1p-52;
  const double inner = (std::ceil(tail + doubt - 0.5) + 0.5) * 0x1p-52;
  const bool upper = std::signbit(point.tail);
  check_step(point, upper ? 1 - inner : outer, upper ? 1 - outer : inner, "draw", draw, verdict);
}

inline void check_inversion(const Case<int64_t>& subject, const std::function<int64_t(double)>& draw,
                            Verdict& verdict) {
  for (const auto& point : subject.reference.points) check_drawn_step(point, draw, verdict);
}

/// A float's uniform need only be refined towards an infinite end.
inline void check_inversion(const Case<double>& subject, const std::function<double(double)>& draw,
                            Verdict& verdict) {
  const auto accepts = [&](double u) {
    const bool whole =
        subject.law->bits() == 52 || std::isinf(u < 0.5 ? subject.reference.low : subject.reference.high);
    return std::min(u, 1 - u) >= (whole ? 0x1p-53 : 0x1p-24);
  };
  check_inverse(subject, "draw", accepts, draw, verdict);
}

}  // namespace kybos::test
