#include <map>

#include "logits/rows.hpp"

namespace kybos::test {
namespace {

/// Around the sizes of vectors, pieces and chunks, and enough for several threads. A device gives up to 4,096
/// logits to one team.
constexpr std::pair<std::size_t, std::size_t> shapes[] = {{5, 1},     {3000, 3}, {700, 8},  {90, 11},
                                                          {130, 17},  {40, 100}, {9, 1024}, {7, 1025},
                                                          {1, 14001}, {300, 13}, {3, 1300}, {1, 4096}};

/// The manual's steps for the softmax of one row and its gradient, to the bit.
template <class T>
class WrittenLaw {
 public:
  WrittenLaw(const T* logits, const T* noise, int columns, T sharpness)
      : logits_(logits), noise_(noise), columns_(columns), sharpness_(sharpness) {}

  std::vector<T> softmax() const {
    const int leader = leader_of(0, columns_);
    double sum = 0;
    std::vector<int> piece_leaders;
    for (int first = 0; first < columns_; first += 1024) {
      const int own = piece_leaders.emplace_back(leader_of(first, end_of(first)));
      const T weights = by_lanes(first, [&](int j, T lane) { return lane + weight(j, own); });
      sum = std::fma(double{weight(own, leader)}, double{weights}, sum);
    }
    const auto top = static_cast<T>(1 / sum);
    std::vector<T> shares;
    for (int j = 0; j < columns_; ++j) {
      const int own = piece_leaders.data()[j / 1024];
      shares.push_back(
          j == leader ? top
                      : std::min(weight(j, own) * (weight(own, leader) * top), std::nextafter(top, T{0})));
    }
    return shares;
  }

  std::vector<T> gradient(const T* y, const T* upstream) const {
    const T leaders = upstream[leader_of(0, columns_)];
    const auto pull = [&](int j) { return y[j] > 0 ? upstream[j] - leaders : 0; };
    double mean = 0;
    for (int first = 0; first < columns_; first += 1024)
      mean += double{by_lanes(first, [&](int j, T lane) { return std::fma(y[j], pull(j), lane); })};
    std::vector<T> found;
    for (int j = 0; j < columns_; ++j) found.push_back(y[j] * (pull(j) - static_cast<T>(mean)) * sharpness_);
    return found;
  }

 private:
  int end_of(int first) const { return std::min(first + 1024, columns_); }

  int leader_of(int first, int last) const {
    int best = first;
    for (int j = first; j < last; ++j) best = difference(j, best) > 0 ? j : best;
    return best;
  }

  T difference(int j, int w) const { return (logits_[j] - logits_[w]) + (noise_[j] - noise_[w]); }

  T weight(int j, int w) const {
    const T x = detail::product(difference(j, w), sharpness_);
    return x > (sizeof(T) == 4 ? -87 : -708) ? detail::exp(x) : 0;
  }

  template <class Add>
  T by_lanes(int first, const Add& add) const {
    constexpr int count = sizeof(T) == 4 ? 16 : 8;
    T lanes[16] = {};
    for (int j = first; j < end_of(first); ++j) lanes[j % count] = add(j, lanes[j % count]);
    for (int half = count / 2; half > 0; half /= 2)
      std::transform(lanes, lanes + half, lanes + half, lanes, std::plus());
    return lanes[0];
  }

  const T *logits_, *noise_;
  int columns_;
  T sharpness_;
};

template <class T>
void expect_the_model(Calls<T> calls) {
  const std::size_t columns = calls.columns;
  SCOPED_TRACE(std::to_string(calls.rows) + " x " + std::to_string(columns));
  const Model<T> model(calls);
  const std::vector<int> first = model.top(1);
  std::vector<T> one_hot(calls.logits.size());
  for (std::size_t r = 0; r < first.size(); ++r)
    one_hot[r * columns + static_cast<std::size_t>(first[r])] = 1;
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

  const std::vector<T> noise = filled(calls.rng, Gumbel<T>(), std::ssize(shares));
  const WrittenLaw<T> law(calls.logits.data(), noise.data(), static_cast<int>(columns),
                          static_cast<T>(1 / 0.7));
  EXPECT_EQ(law.softmax(), std::vector<T>(shares.data(), shares.data() + columns));
  EXPECT_EQ(law.gradient(shares.data(), upstream.data()),
            std::vector<T>(gradient.data(), gradient.data() + columns));

  const auto expect_the_same = [&] {
    EXPECT_EQ(calls.max(), first);
    for (const auto& [k, top] : tops) EXPECT_EQ(calls.top(k), top) << k;
    EXPECT_TRUE(same_bits(calls.softmax(0.7, Softmax::hard), one_hot));
    EXPECT_TRUE(same_bits(calls.softmax(0.7), shares));
    EXPECT_TRUE(same_bits(calls.gradient(0.7, upstream), gradient));
  };
  if (detail::Tiled<Exec>) {
    expect_the_same();
  } else {
    for_each_instruction_set(expect_the_same);
  }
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

TEST(GumbelLaw, TheTopKOfLongRowsMayLieAnywhere) {
  // Row r keeps one column in 4^r, so most stretches of the later rows have fewer than k.
  Calls<float> calls = random_logits<float>(6, 17000);
  for (std::size_t i = 0; i < calls.logits.size(); ++i) {
    if (i % (std::size_t{1} << 2 * (i / calls.columns)) != 0) calls.logits[i] = masked<float>;
  }
  const std::vector<int> expected = Model(calls).top(13);
  for (const Layout layout : {Layout::right, Layout::left}) {
    calls.layout = layout;
    EXPECT_EQ(calls.top(13), expected);
  }
}

template <class T>
void expect_close_calls_to_be_right() {
  // The second logit of each row makes up for its noise, but for a gap that rough noise cannot see.
  for (const std::size_t columns : {2U, 40U}) {
    constexpr std::size_t rows = 1000;
    Calls<T> calls{rows, columns, std::vector<T>(rows * columns, masked<T>)};
    const std::vector<T> noise = filled(calls.rng, Gumbel<T>(), std::ssize(calls.logits));
    for (std::size_t r = 0, i = 0; r < rows; ++r, i += columns) {
      calls.logits[i] = 0;
      calls.logits[i + 1] = noise[i] - noise[i + 1] + static_cast<T>(r % 2 == 0 ? 1e-5 : -1e-5);
    }
    const std::vector<int> expected = Model(calls).top(1);
    for_each_instruction_set([&] { EXPECT_EQ(calls.max(), expected); });
  }
}

TEST(GumbelLaw, CloseCallsGoByTheTrueNoise) {
  expect_close_calls_to_be_right<float>();
  expect_close_calls_to_be_right<double>();
}

TEST(GumbelLaw, RefinedNoiseDecidesToo) {
  // The row starts at a draw so far out that its first 23 bits misjudge it by more than the gap.
  Calls<float> calls{1, 2, {}};
  const std::vector<float> u = filled(calls.rng, UniformOpen<float>(), 1 << 22);
  const auto farthest = std::ranges::max_element(u);
  calls.rng = rand_skip(calls.rng, Gumbel<float>(), farthest - u.begin());
  const std::vector<float> noise = filled(calls.rng, Gumbel<float>(), 2);
  ASSERT_GT(std::abs(noise[0] + std::log(-std::log(*farthest))), 0.02F);
  for (const float gap : {0.001F, -0.001F}) {
    calls.logits = {0, noise[0] - noise[1] - gap};
    EXPECT_EQ(calls.max(), std::vector{gap > 0 ? 0 : 1});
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
  for (int i = 0; i < (detail::Tiled<Exec> ? 20 : 300); ++i, calls.rng = calls.after())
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
        EXPECT_NEAR(gradient[i], (loss(i, 1e-4) - loss(i, -1e-4)) / 2e-4,
                    1e-10 + 1e-7 * std::abs(gradient[i]));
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
