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
  const std::string step = "cdf(" + text(point.x) + ") is " + text(point.cdf());
  if (below > 0) verdict.require(inverse(below) <= point.x, what, below, inverse(below), step);
  if (above < 1) verdict.require(inverse(above) > point.x, what, above, inverse(above), step);
}

/// A sampler may sum the masses from either end, and so misplace a step by some epsilons, but not in a far
/// tail.
inline void check_inversion(const Case<int64_t>& subject, const std::function<int64_t(double)>& draw,
                            Verdict& verdict) {
  for (const auto& point : subject.reference.points) {
    const double tail = std::abs(point.tail);
    const double doubt = allowed_roundings * 0x1p-52 * (tail * point.tail_condition + (tail > 1e-6 ? 1 : 0));
    // The nearest open uniforms on each side, as distances from the tail's end.
    const double outer = (std::floor((tail - doubt) * 0x1p52 - 0.5) + 0.5) * 0x1p-52;
    const double inner = (std::ceil((tail + doubt) * 0x1p52 - 0.5) + 0.5) * 0x1p-52;
    const bool upper = std::signbit(point.tail);
    check_step(point, upper ? 1 - inner : outer, upper ? 1 - outer : inner, "draw", draw, verdict);
  }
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
