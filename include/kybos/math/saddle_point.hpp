// Masses and densities that hold factorials, without the cancellation of large logarithms, after Catherine
// Loader's saddle-point method. They have the same bits everywhere.
#pragma once

#include <kybos/math/detail/two_sum.hpp>
#include <kybos/math/normal_tail.hpp>

namespace kybos::detail {

/// log(n!) less Stirling's approximation to it, for any real n above 0.
KYBOS_INLINE double stirling_error(double n) {
  double shift = 0;
  while (n < 10) {  // each step is (n + 1/2) log(1 + 1/n) - 1
    const double v = 0.5 / (n + 0.5);
    shift += v < 0.17 ? product(polynomial(v * v, log_series(0.0)), v * v / 2)
                      : fused(n + 0.5, log_ratio(n + 1, n), -1.0);
    n += 1;
  }
  const Words<double, 7> series{1.0 / 12,   -1.0 / 360,      1.0 / 1260, -1.0 / 1680,
                                1.0 / 1188, -691.0 / 360360, 1.0 / 156};
  const double inverse = 1 / n;
  return fused(polynomial(inverse * inverse, series), inverse, shift);
}

/// log(n!) - n log(n) + n.
KYBOS_INLINE double factorial_excess(double n) {
  return fused(0.5, log_of_any(n), stirling_error(n) + log_root_two_pi);
}

/// x log(x / m) + m - x for a positive x and m = n p, given x - m with all its digits.
KYBOS_INLINE double deviance(double x, double n, double p, double difference) {
  const double v = difference / 2 / fused(-0.5, difference, x);
  if (absolute(v) < 0.17) return product(fused(x * v * v, polynomial(v * v, log_series(0.0)), difference), v);
  const double logarithm = is_normal(n * p) ? log_ratio(x, product(n, p)) : log_ratio(x, n) - log_of_any(p);
  return fused(x, logarithm, -difference);
}

/// log(mean^k exp(-mean) / k!), for any real k from 0 on.
KYBOS_INLINE double log_poisson(double k, double mean) {
  return k == 0 ? -mean : -deviance(k, mean, 1, k - mean) - factorial_excess(k);
}

struct BinomialDeviance {
  double trials;
  double difference;  // of the successes from their mean
  double deviance;
};

/// For positive real numbers of successes and failures, and p inside (0, 1).
KYBOS_INLINE BinomialDeviance binomial_deviance(double successes, double failures, double p) {
  const double n = smaller(successes + failures, Format<double>::max);
  const HighLow<double> q = two_sum(1.0, -p);
  const HighLow<double> part = two_product(failures, p);
  const double difference = fused(successes, q.high, -part.high) + fused(successes, q.low, -part.low);
  return {n, difference, deviance(successes, n, p, difference) + deviance(failures, n, q.high, -difference)};
}

/// The logarithm of the binomial mass. Here either number may be 0.
KYBOS_INLINE double log_binomial(double successes, double failures, double p) {
  if (successes == 0) return product(failures, log1p(-p));
  if (failures == 0) return product(successes, log_of_any(p));
  const BinomialDeviance place = binomial_deviance(successes, failures, p);
  return (factorial_excess(place.trials) - factorial_excess(successes) - factorial_excess(failures)) -
         place.deviance;
}

}  // namespace kybos::detail
