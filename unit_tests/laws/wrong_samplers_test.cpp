// The checks must catch the mistakes that samplers are known to make, and pass the same samplers without
// them.
#include "inverse_checks.hpp"
#include "sample_checks.hpp"

namespace kybos::test {
namespace {

const Law<double>& standard_normal() {
  static const auto law = kind_of<double>("Normal<double>").make({0, 1});
  return *law;
}

/// As many values as the suite takes from a rejection sampler, each from a normal and a uniform. A negative
/// one is a rejection.
template <class V>
std::vector<V> sample_by(const std::function<V(double, double)>& attempt) {
  constexpr std::size_t n = 1 << 20;
  StatefulRNG g(Philox4x32(3));
  std::vector<V> sample;
  while (sample.size() < n) {
    const double z = g(Normal<double>());
    const V x = attempt(z, g(UniformOpen<double>()));
    if (x >= 0) sample.push_back(x);
  }
  return sample;
}

template <class V>
bool passes(void (*check)(const Case<V>&, const std::vector<V>&, Verdict&), const Case<V>& subject,
            const std::vector<V>& sample) {
  Verdict verdict;
  check(subject, sample, verdict);
  return verdict.passed();
}

template <class V, class Draw>
bool inverts(const Case<V>& subject, const Draw& draw) {
  Verdict verdict;
  check_inversion(subject, draw, verdict);
  return verdict.passed();
}

TEST(WrongSampler, GaussianInPlaceOfPoissonIsCaught) {
  const auto gaussian = [](double mean, double z) { return std::llround(mean + std::sqrt(mean) * z); };
  const Case<int64_t>& small = case_of<int64_t>("Poisson(150)");
  const auto sample = sample_by<int64_t>([&](double z, double) { return gaussian(150, z); });
  EXPECT_TRUE(passes(check_moments, small, sample));  // which is why moments are not enough
  EXPECT_FALSE(passes(check_fit, small, sample));
  // No sample could show this one.
  EXPECT_FALSE(inverts(case_of<int64_t>("Poisson(1e+12)"),
                       [&](double u) { return gaussian(1e12, standard_normal().quantile(u)); }));
}

TEST(WrongSampler, CountOffByOneIsCaught) {
  const Case<int64_t>& subject = case_of<int64_t>("Binomial(1e+06, 0.4)");
  for (const int offset : {-1, 0, 1})
    EXPECT_EQ(
        inverts(subject, [&](double u) { return subject.law->scripted(Script::of_uniform(u)) + offset; }),
        offset == 0);
}

TEST(WrongSampler, GammaWithoutItsRejectionIsCaught) {
  const Case<double>& subject = case_of<double>("Gamma<double>(2.5, ");
  const double d = subject.parameters[0] - 1.0 / 3;
  for (const bool rejects : {true, false}) {
    const auto marsaglia_tsang = [&](double z, double u) {
      const double v = std::pow(1 + z / std::sqrt(9 * d), 3);
      const bool accepted = v > 0 && (!rejects || std::log(u) < z * z / 2 + d * (1 - v + std::log(v)));
      return accepted ? d * v * subject.parameters[1] : -1;
    };
    EXPECT_EQ(passes(check_fit, subject, sample_by<double>(marsaglia_tsang)), rejects);
  }
}

TEST(WrongSampler, ClippedTailIsCaught) {
  const Case<double>& subject = case_of<double>("StudentT<double>(30)");
  std::vector<double> sample = subject.law->filled(Philox4x32(4), 1 << 20);
  const double limit = subject.law->quantile(1 - 2e-4);
  for (double& x : sample) x = std::min(x, limit);
  EXPECT_FALSE(passes(check_fit, subject, sample));
}

TEST(WrongSampler, UnrefinedFloatTailIsCaught) {
  const Case<double>& subject = case_of<double>("Gumbel<float>(0, 1)");
  for (const double grain : {0x1p-52, 0x1p-23}) {
    const auto draw = [&](double u) { return -std::log(-std::log((std::floor(u / grain) + 0.5) * grain)); };
    EXPECT_EQ(inverts(subject, draw), grain == 0x1p-52);
  }
}

TEST(WrongSampler, ScaleOffByOnePercentIsCaught) {
  const Case<double>& subject = case_of<double>("Planck<double>(");
  std::vector<double> sample = subject.law->filled(Philox4x32(5), 1 << 20);
  for (double& x : sample) x *= 1.01;
  EXPECT_FALSE(passes(check_moments, subject, sample));
  EXPECT_FALSE(passes(check_fit, subject, sample));
}

TEST(WrongSampler, OneValueOutsideTheSupportIsCaught) {
  const Case<double>& subject = case_of<double>("Gamma<float>(2.5, ");
  for (const double x : {0.0, inf, not_a_number, 2.0})
    EXPECT_EQ(passes(check_support, subject, {1, x, 3}), x == 2) << x;
}

}  // namespace
}  // namespace kybos::test
