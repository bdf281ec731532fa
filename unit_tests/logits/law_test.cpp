#include <map>

#include "logits/rows.hpp"

namespace kybos::test {
namespace {

/// Around the sizes of vectors, pieces and chunks, and enough for several threads.
constexpr std::pair<std::size_t, std::size_t> shapes[] = {{5, 1},    {3000, 3}, {700, 8}, {90, 11}, {130, 17},
                                                          {40, 100}, {9, 1024}, {7, 1025}, {1, 14001}};

template <class T>
void expect_the_model(Calls<T> calls) {
  const std::size_t columns = calls.columns;
  SCOPED_TRACE(std::to_string(calls.rows) + " x " + std::to_string(columns));
  const Model<T> model(calls);
  const std::vector<int> first = model.top(1);
  std::vector<T> one_hot(calls.logits.size());
  for (std::size_t r = 0; r < first.size(); ++r) one_hot[r * columns + static_cast<std::size_t>(first[r])] = 1;
  std::map<std::size_t, std::vector<int>> tops;
  for (const std::size_t k : {std::size_t{2}, std::size_t{60}, columns / 2}) {
    if (k <= columns * 2 / 3) tops[k] = model.top(k);
  }

  const std::vector<T> shares = calls.softmax(0.7);
  const std::vector<double> exact = model.softmax(0.7);
  constexpr auto epsilon = double{std::numeric_limits<T>::epsilon()};
  for (std::size_t i = 0; i < shares.size(); ++i)
    ASSERT_NEAR(double{shares[i]}, exact[i], 100 * epsilon * exact[i]) << i;
  const std::vector<T> upstream = filled(Philox4x32(2), Gumbel<T>(), std::ssize(shares));
  const std::vector<T> gradient = calls.gradient(0.7, upstream);

  const auto expect_the_same = [&] {
    EXPECT_EQ(calls.max(), first);
    for (const auto& [k, top] : tops) EXPECT_EQ(calls.top(k), top) << k;
    EXPECT_TRUE(same_bits(calls.softmax(0.7, Softmax::hard), one_hot));
    EXPECT_TRUE(same_bits(calls.softmax(0.7), shares));
    EXPECT_TRUE(same_bits(calls.gradient(0.7, upstream), gradient));
  };
  for_each_instruction_set(expect_the_same);
  for (const Layout layout : {Layout::left, Layout::gaps}) {
    calls.layout = layout;
    expect_the_same();
  }
}

TEST(GumbelLaw, EveryCallLayoutAndInstructionSetFollowsTheModel) {
  bool holes = false;
  for (const auto& [rows, columns] : shapes) {
    expect_the_model(random_logits<float>(rows, columns, holes));
    expect_the_model(random_logits<double>(rows, columns, !holes));
    holes = !holes;
  }
}

TEST(GumbelLaw, PairsComeAsFromDrawingInTurn) {
  constexpr std::size_t rows = 40000;
  constexpr double p[] = {0.1, 0.6, 0, 0.3};
  Calls<float> calls{rows, 4, {}};
  for (std::size_t i = 0; i < rows * 4; ++i) calls.logits.push_back(static_cast<float>(std::log(p[i % 4])));
  const std::vector<int> pairs = calls.top(2);
  int counts[4][4] = {};
  for (std::size_t r = 0; r < rows; ++r) ++counts[pairs[2 * r]][pairs[2 * r + 1]];
  for (int a = 0; a < 4; ++a) {
    for (int b = 0; b < 4; ++b) {
      const double chance = a == b ? 0 : p[a] * p[b] / (1 - p[a]);
      EXPECT_NEAR(counts[a][b], rows * chance, chance > 0 ? count_tolerance(rows, chance) : 0) << a << b;
    }
  }
}

TEST(GumbelLaw, ACommonOffsetChangesNothing) {
  for (const std::size_t columns : {5U, 2000U}) {
    Calls<float> plain = random_logits<float>(20000 / columns, columns);
    for (float& logit : plain.logits) logit = std::round(logit);
    for (const float offset : {1e4F, -1e4F, 1e7F}) {
      Calls<float> moved = plain;
      for (float& logit : moved.logits) logit += offset;
      EXPECT_EQ(moved.max(), plain.max());
      EXPECT_EQ(moved.top(4), plain.top(4));
      EXPECT_TRUE(same_bits(moved.softmax(0.5), plain.softmax(0.5)));
    }
  }
}

TEST(GumbelLaw, ExtremeLogitsNeitherOverflowNorBlurTheRest) {
  for_each_instruction_set([] {
    const Calls<float> calls{1, 7, {-FLT_MAX, 1e4F, masked<float>, FLT_MAX, 100, -1e4F, 0}};
    EXPECT_EQ(calls.top(6), (std::vector{3, 1, 4, 6, 5, 0}));
    for (const double temperature : {1e-37, 1.0}) {
      EXPECT_EQ(calls.softmax(temperature), (std::vector<float>{0, 0, 0, 1, 0, 0, 0}));
      EXPECT_EQ(calls.gradient(temperature, {1, 2, masked<float>, 4, 5, 6, 7}), std::vector<float>(7));
    }
  });
}

TEST(GumbelLaw, TiedNoiseFavoursNoEnd) {
  // Of 2^17 equal floats, about a thousand pairs have the same noise.
  constexpr std::size_t n = 1 << 17;
  const Calls<float> calls{1, n, std::vector<float>(n, 3)};
  const std::vector<float> noise = filled(calls.rng, Gumbel<float>(), n);
  const std::vector<int> order = calls.top(n);
  std::vector<std::pair<int, int>> ties;
  for (std::size_t i = 1; i < n; ++i) {
    if (noise[static_cast<std::size_t>(order[i - 1])] == noise[static_cast<std::size_t>(order[i])])
      ties.emplace_back(order[i - 1], order[i]);
  }
  ASSERT_GT(ties.size(), 500U);
  const auto all = static_cast<double>(ties.size());
  const auto rising = std::ranges::count_if(ties, [](auto tie) { return tie.first < tie.second; });
  EXPECT_NEAR(static_cast<double>(rising), all / 2, count_tolerance(all, 0.5));

  // A tie for the lead, within a piece and between two, goes the same way in every call.
  const auto within = [](auto tie) { return tie.first / 1024 == tie.second / 1024; };
  for (const auto& tie : {std::ranges::find_if(ties, within), std::ranges::find_if_not(ties, within)}) {
    ASSERT_NE(tie, ties.end());
    const auto winner = static_cast<std::size_t>(tie->first);
    const auto loser = static_cast<std::size_t>(tie->second);
    Calls<float> two{1, n, std::vector<float>(n, masked<float>)};
    two.logits[winner] = two.logits[loser] = 3;
    EXPECT_EQ(two.max(), std::vector{tie->first});
    EXPECT_EQ(two.top(2), Model(two).top(2));
    const std::vector<float> shares = two.softmax(1);
    EXPECT_EQ(shares[winner], 0.5F);
    EXPECT_EQ(shares[loser], std::nextafter(0.5F, 0.0F));
  }
}

TEST(GumbelLaw, EqualLogitsAreEquallyLikely) {
  Calls<float> calls{1, 1 << 17, std::vector<float>(1 << 17, 3)};
  std::vector<double> places;
  for (int i = 0; i < (detail::always_device_shaped ? 30 : 300); ++i, calls.rng = calls.after())
    places.push_back((calls.max()[0] + 0.5) / (1 << 17));
  EXPECT_LT(kolmogorov(places, [](double x) { return x; }), 2.8);
}

TEST(GumbelLaw, TheLargestShareIsTheHardDrawAtAnyTemperature) {
  for (const std::size_t columns : {6U, 2500U}) {
    const Calls<float> calls = random_logits<float>(10, columns);
    const std::vector<int> drawn = calls.max();
    for (const double temperature : {1e-30, 1.0, 1e30}) {  // at the last, all shares round alike
      const std::vector<float> shares = calls.softmax(temperature);
      for (std::size_t r = 0; r < drawn.size(); ++r) {
        const float* const row = &shares[r * columns];
        EXPECT_EQ(std::count_if(row, row + columns, [&](float y) { return y >= row[drawn[r]]; }), 1);
        EXPECT_NEAR(std::accumulate(row, row + columns, 0.0), 1, 1e-6);
      }
    }
  }
}

TEST(GumbelLaw, TheGradientMatchesFiniteDifferences) {
  for (const std::size_t columns : {7U, 2100U}) {
    const Calls<double> calls = random_logits<double>(2, columns, true);
    const std::vector<double> upstream = filled(Philox4x32(2), Gumbel<double>(), std::ssize(calls.logits));
    for (const double temperature : {0.5, 4.0}) {
      const std::vector<double> gradient = calls.gradient(temperature, upstream);
      const auto loss = [&](std::size_t i, double step) {
        Calls<double> moved = calls;
        moved.logits[i] += step;
        const std::vector<double> shares = moved.softmax(temperature);
        return std::inner_product(shares.begin(), shares.end(), upstream.begin(), 0.0);
      };
      std::vector<std::size_t> entries{static_cast<std::size_t>(calls.max()[0])};
      for (std::size_t i = 0; i < gradient.size(); i += 1 + columns / 8) entries.push_back(i);
      for (const std::size_t i : entries)
        EXPECT_NEAR(gradient[i], (loss(i, 1e-4) - loss(i, -1e-4)) / 2e-4, 1e-10 + 1e-7 * std::abs(gradient[i]));
    }
  }
}

TEST(GumbelLaw, TheGradientKeepsItsDigitsWhenOneShareIsNearlyAll) {
  const Calls<float> calls{1, 2, {40, 0}};
  const auto small = static_cast<float>(Model(calls).softmax(1)[1]);
  const std::vector<float> gradient = calls.gradient(1, {3, 1});
  EXPECT_NEAR(gradient[0] / small, 2, 1e-4);
  EXPECT_NEAR(gradient[1] / small, -2, 1e-4);
}

}  // namespace
}  // namespace kybos::test
