#include <kybos/distribution/binomial.hpp>
#include <kybos/distribution/multinomial.hpp>
#include <kybos/sampling/dynamic_multinomial.hpp>

#include <numeric>

#include "vectors/draws.hpp"

namespace kybos::test {
namespace {

using Counts3 = Multinomial<3>;

constexpr int64_t most_trials = std::numeric_limits<int64_t>::max();

auto multinomial_of(int64_t n, const Doubles& weights) {
  return DynamicMultinomial(serial, n, view_of(weights));
}

TEST(Multinomial, HasMpmathsMass) {
  constexpr int64_t many = 1'000'000'000'000'000;
  EXPECT_NEAR(Counts3(10, {1, 2, 5}).logpmf({2, 0, 8}), -4.1122496275552365, 3e-14);
  EXPECT_NEAR(Counts3(4 * many, {1, 1, 2}).logpmf({many + 10'000'000, many - 10'000'000, 2 * many}),
              -36.130079871040058, 1e-12);
  EXPECT_NEAR(Counts3(1000, {1, 1e-20, 3e-20}).logpmf({998, 1, 1}), -77.190281373463027, 1e-12);
  EXPECT_NEAR(multinomial_of(2, {1e308, 1e308}).pmf(std::vector{1, 1}), 0.5, 1e-14);
  EXPECT_NEAR(multinomial_of(1, {5e-324, 1e-323}).pmf(std::vector{1, 0}), 1.0 / 3, 1e-14);
  EXPECT_EQ(Counts3(0, {1, 2, 3}).pmf({0, 0, 0}), 1);
  const Counts3 law(5, {1, 0, 0});
  EXPECT_EQ(law.pmf({5, 0, 0}), 1);
  for (const Counts3::result_type& counts :
       {Counts3::result_type{4, 1, 0}, {4, 0, 0}, {6, -1, 0}, {most_trials, most_trials, 7}})
    EXPECT_EQ(law.pmf(counts), 0);
}

TEST(Multinomial, EachOutcomeIsAsFrequentAsItsMass) {
  // With 40 trials, what is left for the second count has a mean on either side of 10.
  for (const int n : {1, 6, 40}) {
    const Counts3 law(n, {3, 1, 1.25});
    constexpr int draws = 200000;
    int seen[41][41] = {};
    for (const auto& x : host_draws(law, draws)) {
      ASSERT_TRUE(x[0] >= 0 && x[1] >= 0 && x[2] >= 0 && x[0] + x[1] + x[2] == n);
      ++seen[x[0]][x[1]];
    }
    double total = 0;
    for (int a = 0; a <= n; ++a) {
      for (int b = 0; a + b <= n; ++b) {
        const double mass = law.pmf({a, b, n - a - b});
        total += mass;
        ASSERT_NEAR(seen[a][b], draws * mass, 1.1 * count_tolerance(draws, mass) + 5) << a << " " << b;
      }
    }
    EXPECT_NEAR(total, 1, 1e-13);
  }
}

TEST(Multinomial, TwoOutcomesGiveTheBinomial) {
  for (const int64_t n : {int64_t{7}, int64_t{1000}, most_trials}) {
    for (const double p : {0x1p-60, 0.25, 0.5, 0.875}) {
      const auto expected = chained(Philox4x32(42), Binomial(n, p), 500);
      const auto rows = host_rows(multinomial_of(n, {p, 1 - p}), 500);
      for (int i = 0; i < 500; ++i)
        ASSERT_EQ(rows(i, 0), expected[static_cast<std::size_t>(i)]) << n << " " << p;
    }
  }
}

TEST(Multinomial, SmallWeightsCountAfterALargeOne) {
  const auto rows = host_rows(multinomial_of(1'000'000'000'000'000'000, {0, 1, 2e-18, 0, 5e-17, 0}), 20000);
  expect_mean(of_rows(rows, [](const int64_t* x) { return static_cast<double>(x[2]); }), 2);
  expect_mean(of_rows(rows, [](const int64_t* x) { return static_cast<double>((x[4] - 50) * (x[4] - 50)); }),
              50);
  expect_mean(of_rows(rows, [](const int64_t* x) { return static_cast<double>(x[0] + x[3] + x[5]); }), 0);

  const auto large = host_rows(multinomial_of(4'000'000'000'000'000'000, {1, 1, 2}), 20000);
  const auto off = [](int64_t count) { return static_cast<double>(count - 1'000'000'000'000'000'000) / 1e9; };
  expect_mean(of_rows(large, [&](const int64_t* x) { return off(x[0]) * off(x[1]); }), -0.25);
  expect_mean(of_rows(large, [](const int64_t* x) { return static_cast<double>(x[1] % 2); }), 0.5);
}

TEST(Multinomial, ExtremeBitsGiveCounts) {
  for (const int64_t n : {int64_t{0}, int64_t{1}, int64_t{21}, int64_t{100000}, most_trials}) {
    for (const uint64_t first : {uint64_t{0}, ones}) {
      for (const uint64_t rest : {uint64_t{0}, ones}) {
        const auto x = from_bits(Counts3(n, {1, 0.5, 0.5}), first, rest);
        EXPECT_TRUE(x[0] >= 0 && x[1] >= 0 && x[2] >= 0 && x[0] + x[1] + x[2] == n) << n;
      }
    }
  }
}

TEST(Multinomial, AllRoutesAgree) {
  const Counts3 law(40, {3, 1, 1.25});
  expect_fills_match_single_draws(law, 1501);
  EXPECT_EQ(to_vector(host_rows(multinomial_of(40, {3, 1, 1.25}), 500)), flattened(host_draws(law, 500)));
  for (const int n : {1, 2, 7, 256, 257, 2500}) {
    for (const int64_t trials : {int64_t{3}, int64_t{12} * n, most_trials})
      expect_kernels_agree(multinomial_of(trials, host_draws(Exponential<double>(), n)), 3 + 3000 / n);
  }
}

TEST(Multinomial, RefusesBadParameters) {
  EXPECT_INVALID(Counts3(-1, {1, 1, 1}), "kybos::Multinomial: n = -1, but it must be a whole number from 0");
  EXPECT_INVALID(Counts3(ones, {1, 1, 1}), "n = 18446744073709551615");
  EXPECT_INVALID(Counts3(1, {1, -1, NAN}), "weights[1] = -1, but it must be finite and not negative");
  EXPECT_INVALID(Counts3(0, {0, 0, 0}), "there is no positive weight");
  EXPECT_INVALID(DynamicMultinomial(1, to_array(Doubles{1, infinity})),
                 "kybos::DynamicMultinomial: weights[1] = inf");
}

}  // namespace
}  // namespace kybos::test
