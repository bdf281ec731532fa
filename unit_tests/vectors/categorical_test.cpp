#include <kybos/sampling/categorical.hpp>

#include "vectors/draws.hpp"

namespace kybos::test {
namespace {

template <class D>
void expect_functions_of_0_1_0_3_0(const D& law) {
  const double rows[][3] = {{-5, 0, 0},   {0, 0, 0}, {1, 0.25, 0.25}, {2, 0, 0.25},
                            {3, 0.75, 1}, {4, 0, 1}, {99, 0, 1}};
  for (const auto& [at, pmf, cdf] : rows) {
    const auto index = static_cast<int64_t>(at);
    EXPECT_EQ(law.pmf(index), pmf) << index;
    EXPECT_DOUBLE_EQ(law.logpmf(index), std::log(pmf)) << index;
    EXPECT_EQ(law.cdf(index), cdf) << index;
  }
  EXPECT_EQ(law.pmf(std::numeric_limits<int64_t>::min()), 0);
  for (const double u : {0.0, 1e-300, 0.25}) EXPECT_EQ(law.quantile(u), 1) << u;
  for (const double u : {0.25 + 0x1p-54, 1.0}) EXPECT_EQ(law.quantile(u), 3) << u;
  EXPECT_INVALID(law.quantile(NAN), "u = nan, but it must be from 0 to 1");
  EXPECT_EQ(from_bits(law, 0), 1);
  EXPECT_EQ(from_bits(law, (uint64_t{1} << 51) - 1), 1);
  EXPECT_EQ(from_bits(law, uint64_t{1} << 51), 3);
  EXPECT_EQ(from_bits(law, ones), 3);
}

TEST(Categorical, ItAndTheTablesHaveExactFunctions) {
  const Doubles weights{0, 1, 0, 3, 0};
  expect_functions_of_0_1_0_3_0(Categorical({0, 1, 0, 3, 0}));
  expect_functions_of_0_1_0_3_0(WeightTable(serial, weights));
  const WeightTables tables(serial, weights, std::vector{0, 0, 5});
  expect_functions_of_0_1_0_3_0(tables(1));
  EXPECT_EQ(tables(0).cdf(0), 0);
  EXPECT_INVALID(tables(0).quantile(0.5), "row = 0, but it has no positive weight");

  const Categorical tenths({1, 2, 3, 4});
  for (int i = 0; i < 4; ++i) EXPECT_EQ(tenths.quantile(tenths.cdf(i)), i);
}

TEST(Categorical, DrawsWhatATableDraws) {
  const Categorical law({1, 3, 0});
  EXPECT_EQ(chained(Philox4x32(42, Position{7870}), law, 12),
            (std::vector<int64_t>{1, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1, 1}));
  expect_fills_match_single_draws(law, 5001);

  for (const int n : {1, 2, 9, 20, 21, 99, 100}) {
    Doubles weights = host_draws(Exponential<double>(), n);
    for (std::size_t i = 2; i < weights.size(); i += 3) weights[i] = 0;
    const WeightTable<Kokkos::HostSpace, int> table(serial, weights);
    const Categorical<100, int> few(weights);
    EXPECT_EQ(few.size(), n);
    for_each_instruction_set([&] { ASSERT_EQ(host_draws(few, 5001), host_draws(table, 5001)) << n; });
    for (int i = 0; i < n; ++i) ASSERT_EQ(few.cdf(i), table.cdf(i));
  }
}

TEST(Categorical, TakesWeightsOfAnyKindAndSize) {
  EXPECT_EQ(Categorical({1e308, 1e308, 0}).pmf(1), 0.5);
  EXPECT_NEAR(Categorical({5e-324, 1e-323}).pmf(0), 1.0 / 3, 2e-16);
  EXPECT_EQ(Categorical(Kokkos::Array<float, 2>{1, 3}).pmf(0), 0.25);
  const int counts[] = {3, 1};
  EXPECT_EQ(Categorical(counts).pmf(0), 0.75);
  const double logits[] = {1e4, -infinity, 1e4};
  const Categorical law((LogWeights(logits)));
  EXPECT_EQ(law.pmf(0), 0.5);
  EXPECT_EQ(law.pmf(1), 0);
}

TEST(Categorical, RefusesBadWeights) {
  EXPECT_INVALID(Categorical({1, -1, NAN}),
                 "kybos::Categorical: weights[1] = -1, but it must be finite and not negative");
  EXPECT_INVALID(Categorical({0, 0, 0}), "there is no positive weight");
  EXPECT_INVALID((Categorical<100, int>(Doubles())), "there is no positive weight");
  EXPECT_INVALID((Categorical<100, int>(Doubles(101, 1))),
                 "the number of weights = 101, but it must be at most");
}

}  // namespace
}  // namespace kybos::test
