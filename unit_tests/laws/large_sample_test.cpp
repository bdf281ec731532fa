// A mixture's weights or an envelope can be a few per cent off and still pass a fit of a million draws. These
// means of 2^25, whose exact values are from mpmath, show that.
#include "support.hpp"

namespace kybos::test {
namespace {

template <class D>
void expect_large_mean(const D& distribution, double (*statistic)(double), double exact) {
  constexpr int rounds = 1 << 10;
  std::vector<double> values(1 << 15);
  StatefulRNG g(Philox4x32(5));
  double sum = 0;
  double squares = 0;
  for (int round = 0; round < rounds; ++round) {
    rand_fill(serial, g, distribution, values);
    for (const double value : values) {
      const double error = statistic(value) - exact;
      sum += error;
      squares += error * error;
    }
  }
  EXPECT_LT(std::abs(sum) / std::sqrt(squares), 5) << "the mean should be " << exact;
}

TEST(LargeSample, HasTheExactMean) {
  // K1(1 / t) / K2(1 / t) + 3 t; I1(kappa) / I0(kappa); 360 zeta(5) / pi^4.
  expect_large_mean(
      MaxwellJuttner<double>(0.75), [](double p) { return std::sqrt(1 + p * p); }, 2.69420511689);
  expect_large_mean(VonMises<double>(0, 2), [](double x) { return std::cos(x); }, 0.697774657964);
  expect_large_mean(Planck<double>(), [](double x) { return x; }, 3.83222949613);
}

}  // namespace
}  // namespace kybos::test
