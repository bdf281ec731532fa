// A count that is drawn by inversion must step up at the right uniform: at every step of many laws, which the
// reference has no room for. The masses come from the ratios of neighbours, in long double.
#include <deque>

#include "inverse_checks.hpp"

namespace kybos::test {
namespace {

/// `ratio(k)` is the mass of k + 1 over that of k. The law is followed from `start`, in its bulk, to where
/// its masses vanish.
void expect_every_step(const std::string& type, const Parameters& parameters, int64_t start,
                       const std::function<long double(long double)>& ratio) {
  const Kind<int64_t>& kind = kind_of<int64_t>(type);
  const auto law = kind.make(parameters);
  const int64_t low = law->quantile(0);
  const int64_t high = law->quantile(1);
  std::deque<long double> masses{1};
  int64_t first = start;
  while (first > low && masses.front() > 1e-40L) masses.push_front(masses.front() / ratio(--first));
  for (int64_t k = start; k < high && masses.back() > 1e-40L; ++k) masses.push_back(masses.back() * ratio(k));

  std::vector<long double> from(masses.size() + 1);  // the sum from each on
  for (std::size_t i = masses.size(); i-- > 0;) from[i] = from[i + 1] + masses[i];
  Verdict verdict;
  long double through = 0;
  for (std::size_t i = 0; i < masses.size(); ++i) {
    through += masses[i];
    const long double tail = through <= from[i + 1] ? through : -from[i + 1];
    if (std::abs(tail / from[0]) < 1e-17L) continue;
    // As in the reference: the effects of rounding the mean, and the count's distance from the nearer end.
    const int64_t k = first + static_cast<int64_t>(i);
    const long double condition =
        1 + std::min(k, high - k) * masses[i] / std::abs(tail) + std::abs(k - start);
    check_drawn_step(
        {k, 0, 0, static_cast<double>(tail / from[0]), static_cast<double>(condition)},
        [&](double u) { return law->scripted(Script::of_uniform(u)); }, verdict);
  }
  verdict.expect_passed(kind.call(parameters));
}

TEST(Counts, StepWherePoissonsCdfDoes) {
  // The means crowd just above 10, where the expansion is weakest.
  for (double mean = 0.01; mean < 5000; mean *= mean > 8 && mean < 20 ? 1.01 : 1.2)
    expect_every_step("Poisson", {mean}, std::llround(mean), [=](long double k) { return mean / (k + 1); });
}

TEST(Counts, StepWhereTheBinomialCdfDoes) {
  for (const double p : {1e-9, 0.003, 0.05, 0.15, 0.3, 0.42, 0.5, 0.51, 0.7, 0.9, 0.9999}) {
    for (double mean = 0.6; mean < 3000; mean *= mean > 5 && mean < 20 ? 1.07 : 1.6) {
      const double n = std::ceil(mean / std::min(p, 1 - p));
      expect_every_step("Binomial", {n, p}, std::llround(n * p),
                        [=](long double k) { return (n - k) * p / ((k + 1) * (1.0L - p)); });
    }
  }
}

TEST(Counts, StepWhereTheGeometricCdfDoes) {
  for (double odds = 3e-4; odds < 1e9; odds *= odds < 10 ? 1.7 : 30) {
    const double p = odds / (1 + odds);
    const auto ratio = [=](long double) { return 1.0L - p; };
    expect_every_step("GeometricFailures", {p}, 0, ratio);
    if (p > 0.01) expect_every_step("GeometricTrials", {p}, 1, ratio);
  }
}

TEST(Counts, StepWhereASmallNegativeBinomialsCdfDoes) {
  int inverted = 0;
  for (const double successes : {1e-3, 0.3, 1.0, 2.5, 9.0, 40.0, 1e4, 1e12}) {
    for (double mean = 0.01; mean < 100; mean *= 1.5) {
      const double p = successes / (successes + mean);
      if (kind_of<int64_t>("NegativeBinomial").make({successes, p})->bits() != 52) continue;
      ++inverted;
      expect_every_step("NegativeBinomial", {successes, p}, std::llround(mean),
                        [=](long double k) { return (k + successes) * (1.0L - p) / (k + 1); });
    }
  }
  EXPECT_GT(inverted, 50);
}

}  // namespace
}  // namespace kybos::test
