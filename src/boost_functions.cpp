// Boost's series stall or overflow for huge shapes and in vanishing tails. Both are settled here first, from
// the deviance: a tail is at most exp(-deviance), and for huge shapes Lugannani and Rice's formula is exact
// to rounding.
#include <kybos/core/detail/throw.hpp>
#include <kybos/math/detail/boost_functions.hpp>
#include <kybos/math/saddle_point.hpp>

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

namespace kybos::detail {
namespace {

/// The formula's error is about shape^(-3/2).
constexpr double huge_shape = 0x1p30;

struct Place {
  double shape;     // the least
  double deviance;  // of x
  double excess;    // of x over the centre, in standard deviations
  double skew;
};

template <class Function>
double tail(const char* call, const Place& place, bool upper, const Function& by_boost) {
  if (place.deviance > 750) return (place.excess > 0) == upper ? 0 : 1;
  if (place.shape >= huge_shape) {
    const double w = std::copysign(std::sqrt(2 * place.deviance), place.excess);
    const double correction =
        std::exp(log_normal_density(w)) * (std::abs(w) < 1e-3 ? -place.skew / 6 : 1 / place.excess - 1 / w);
    return upper ? normal_tail(w) + correction : normal_tail(-w) - correction;
  }
  try {
    return by_boost();
  } catch (const std::exception& error) {
    throw_bad_call(call, (std::string("these parameters are beyond Boost.Math: ") + error.what()).c_str());
  }
}

}  // namespace

double boost_incomplete_gamma(const char* call, double a, double x, bool upper) {
  const double sigma = std::sqrt(a);
  return tail(call, {a, deviance(a, x, 1, a - x), (x - a) / sigma, 2 / sigma}, upper,
              [=] { return upper ? boost::math::gamma_q(a, x) : boost::math::gamma_p(a, x); });
}

double boost_incomplete_beta(const char* call, double a, double b, double x, bool upper) {
  if (x == 0 || x == 1) return (x == 0) == upper ? 1 : 0;
  const BinomialDeviance from_mean = binomial_deviance(a, b, x);
  const double least = std::min(a, b);
  const double ratio = least / std::max(a, b);
  const double sigma = std::sqrt(least / (1 + ratio));
  const double skew = std::copysign(2 * (1 - ratio) / (1 + ratio), b - a) / sigma;
  return tail(call, {least, from_mean.deviance, -from_mean.difference / sigma, skew}, upper,
              [=] { return upper ? boost::math::ibetac(a, b, x) : boost::math::ibeta(a, b, x); });
}

}  // namespace kybos::detail
