// Reals that stand where counts do.
#include "support.hpp"

namespace kybos::test {
namespace {

TEST(Counts, TakeOnlyWholeNumbersOfTrials) {
  EXPECT_EQ(Binomial(1e6, 0.5).n(), 1000000);
  EXPECT_INVALID(Binomial(0.3, 1), "kybos::Binomial: n = 0.3, but it must be a whole number");
  for (const double n : {0.29 * 100, -1.0, 1e19, std::nan("")})
    EXPECT_INVALID(Binomial(n, 0.5), "whole number");
  EXPECT_INVALID(Binomial(UINT64_MAX, 0.5), "n = 18446744073709551615");
}

TEST(Counts, HaveFunctionsOfReals) {
  const GeometricFailures law(0.5);
  EXPECT_DOUBLE_EQ(law.pmf(2.0), 0.125);
  EXPECT_DOUBLE_EQ(law.logpmf(2.0F), std::log(0.125));
  EXPECT_EQ(law.pmf(2.5), 0);
  EXPECT_EQ(law.logpmf(2.5), -HUGE_VAL);
  EXPECT_EQ(law.cdf(-0.5), 0);
  EXPECT_DOUBLE_EQ(law.cdf(1.9), 0.75);
  EXPECT_EQ(law.cdf(HUGE_VAL), 1);
  EXPECT_TRUE(std::isnan(law.cdf(std::nan(""))) && std::isnan(law.pmf(std::nan(""))));
}

TEST(Counts, SaturateInTheCdfAlone) {
  const GeometricTrials law(1e-20);
  EXPECT_NEAR(law.cdf(INT64_MAX - 1), 0.0881, 1e-4);
  EXPECT_EQ(law.cdf(INT64_MAX), 1);
  EXPECT_NEAR(law.pmf(INT64_MAX), 0.9119e-20, 1e-24);
}

}  // namespace
}  // namespace kybos::test
