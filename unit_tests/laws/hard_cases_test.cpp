// Inputs that have broken other libraries.
#include "cases.hpp"

namespace kybos::test {
namespace {

template <class V>
std::vector<V> draws_of(const std::string& type, const Parameters& parameters, int n) {
  return kind_of<V>(type).make(parameters)->filled(Philox4x32(11), n);
}

template <class V, class F>
double mean_of(const std::vector<V>& values, const F& function) {
  double sum = 0;
  for (const V x : values) sum += function(x);
  return sum / static_cast<double>(values.size());
}

TEST(HardCases, BernoulliKeepsATinyProbability) {
  // A draw is true at one end of its bits. Bisection finds how many of their values that covers.
  const auto law = kind_of<int64_t>("Bernoulli").make({1e-9});
  const auto draw = [&](uint64_t word) { return law->scripted(Script(word, 64)); };
  ASSERT_NE(draw(0), draw(ones));
  const uint64_t end = draw(0) == 1 ? 0 : ones;
  uint64_t last = 0;
  for (uint64_t bit = uint64_t{1} << 63; bit > 0; bit /= 2) last |= draw(end ^ (last | bit)) == 1 ? bit : 0;
  EXPECT_NEAR(std::ldexp(static_cast<double>(last), -64), 1e-9, 0x1p-52);
}

TEST(HardCases, BetaWithTinyShapesIsNearlyAlwaysZero) {
  // It is 1 with probability 10^-9.
  for (const double x : draws_of<double>("Beta<double>", {1e-49, 1e-40}, 100)) ASSERT_EQ(x, 0);
  for (const double x : draws_of<double>("Beta<double>", {1e-40, 1e-49}, 100)) ASSERT_EQ(x, 1);
  // With the least shapes there are, it is still 1 with probability a / (a + b).
  for (const char* type : {"Beta<float>", "Beta<double>"}) {
    const double least = kind_of<double>(type).precision.least;
    constexpr int n = 100000;
    const double mean = mean_of(draws_of<double>(type, {least, 3 * least}, n), [](double x) { return x; });
    EXPECT_NEAR(mean * n, 0.25 * n, count_tolerance(n, 0.25)) << type;
  }
}

TEST(HardCases, BetaOfOneAndOneRepeatsNoValue) {
  // Chance would repeat one in 10^4 samples of this size. Retries on shared bits would repeat 1/2 often.
  std::vector<double> values = draws_of<double>("Beta<double>", {1, 1}, 1000000);
  std::sort(values.begin(), values.end());
  EXPECT_EQ(std::adjacent_find(values.begin(), values.end()), values.end());
}

TEST(HardCases, HugePoissonHasItsVariance) {
  const double ratio = mean_of(draws_of<int64_t>("Poisson", {1e16}, 2000000), [](int64_t k) {
    const auto deviation = static_cast<double>(k - 10'000'000'000'000'000);
    return deviation * deviation / 1e16;
  });
  EXPECT_NEAR(ratio, 1, 0.006);
}

TEST(HardCases, CountsBeyondADoubleKeepTheirLowBits) {
  constexpr int n = 20000;
  const std::pair<const char*, Parameters> huge[] = {
      {"Poisson", {1e16}}, {"Poisson", {0x1p62}}, {"Binomial", {0x1p62, 0.3}}, {"Binomial", {0x1p62, 0.9}}};
  for (const auto& [type, parameters] : huge) {
    const double odd = mean_of(draws_of<int64_t>(type, parameters, n), [](int64_t k) { return k % 2 == 1; });
    EXPECT_NEAR(odd * n, 0.5 * n, count_tolerance(n, 0.5)) << kind_of<int64_t>(type).call(parameters);
  }
}

TEST(HardCases, GeometricSaturates) {
  constexpr int n = 100000;
  const std::vector<int64_t> trials = draws_of<int64_t>("GeometricTrials", {1e-20}, n);
  EXPECT_GE(*std::min_element(trials.begin(), trials.end()), 1);
  const double beyond = std::exp(-0x1p63 * 1e-20);
  EXPECT_NEAR(static_cast<double>(std::count(trials.begin(), trials.end(), INT64_MAX)), beyond * n,
              count_tolerance(n, beyond));
}

TEST(HardCases, TruncatedNormalReachesAFarTail) {
  for (const char* type : {"TruncatedNormal<float>", "TruncatedNormal<double>"}) {
    const std::vector<double> values = draws_of<double>(type, {0, 1, 10, 11}, 400000);
    EXPECT_EQ(mean_of(values, [](double x) { return x >= 10 && x <= 11; }), 1) << type;
    EXPECT_NEAR(mean_of(values, [](double x) { return x; }), 10.098, 0.001) << type;
  }
}

TEST(HardCases, NarrowVonMisesIsNormal) {
  for (const char* type : {"VonMises<float>", "VonMises<double>"}) {
    const auto normal_cdf = [](double x) { return std::erfc(-x * std::sqrt(1e15 / 2)) / 2; };
    EXPECT_LT(kolmogorov(draws_of<double>(type, {0, 1e15}, 200000), normal_cdf), 2.8) << type;
  }
}

}  // namespace
}  // namespace kybos::test
