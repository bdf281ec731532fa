// The device's weighted calls, against plain sums and sorts.
#include "sampling/model.hpp"

namespace kybos::test {
namespace {

Indices sampled(const Philox4x32& rng, const Array<double>& weights, int64_t count, Replace replace) {
  const Array<int64_t> sample("sample", count);
  static_cast<void>(
      randsample_fill(Exec(), rng, Range<int64_t>(0, weights.size() - 1), weights, sample, replace));
  return to_vector(sample);
}

TEST(TileWeights, DrawOnBothSidesOfEachThreshold) {
  for (const Profile profile : {Profile::uneven, Profile::mostly_zero, Profile::one_giant}) {
    for (const int64_t n :
         Indices{1, detail::few_weights, detail::few_weights + 1, 7 * 256, 7 * 256 + 1, 9000}) {
      const std::vector<double> weights = weights_of(profile, n);
      for (const int64_t count : Indices{3, detail::few_weighted_draws, detail::few_weighted_draws + 1}) {
        ASSERT_TRUE(same_bits(sampled(some_rng(n), to_array(weights), count, Replace::yes),
                              model_weighted(some_rng(n), weights, count)))
            << count << " of " << n;
      }
    }
  }
}

TEST(TileWeights, RaceWithAnyLengthOfShortlist) {
  for (const Profile profile : {Profile::uneven, Profile::mostly_zero, Profile::rising}) {
    for (const int64_t n : Indices{52, 1024, 1025, 40000}) {
      const std::vector<double> weights = weights_of(profile, n);
      const Indices all = model_race(some_rng(n), weights);
      for (const int64_t count : Indices{1, std::ssize(all) / 17, std::ssize(all)}) {
        ASSERT_TRUE(
            same_bits(sampled(some_rng(n), to_array(weights), count, Replace::no), first_of(all, count)))
            << count << " of " << n;
      }
    }
  }
}

TEST(TileWeights, RaceAmongMasksThatOverflowALeaf) {
  // The masked ones race last, among themselves. Their keys are so close that thousands tie in a leaf.
  constexpr int64_t n = 1 << 19;
  std::vector<double> logs(n, -1e30);
  std::vector<double> weights(n, 1);
  for (int64_t i = 0; i < n; i += 1000) {
    logs[i] = 0;
    weights[i] = 0x1p200;
  }
  const Array<double> given = to_array(logs);
  const auto sample =
      randsample_next(Exec(), some_rng(2), Range<int64_t>(0, n - 1), LogWeights(given), Replace::no);
  EXPECT_TRUE(same_bits(to_vector(sample.value), model_race(some_rng(2), weights)));
}

TEST(TileWeights, AreCheckedBeforeAnyWrite) {
  for (const int64_t n : Indices{52, 5000}) {
    std::vector<double> weights(n, 0);
    const Array<int64_t> sample = to_array(Indices(3, -1));
    const auto call = [&](Replace replace) {
      return randsample_fill(Exec(), some_rng(1), Range<int64_t>(0, n - 1), to_array(weights), sample,
                             replace);
    };
    EXPECT_INVALID(call(Replace::yes), "there is no positive weight");
    weights[7] = weights[n - 1] = 1;
    EXPECT_INVALID(call(Replace::no), "the number of positive weights = 2");
    weights[5] = 1;
    for (const double bad : {-1.0, infinity, std::nan("")}) {
      weights[41] = weights[50] = bad;
      EXPECT_INVALID(call(Replace::yes), "weights[41]");
      EXPECT_INVALID(call(Replace::no), "weights[41]");
    }
    EXPECT_EQ(to_vector(sample), Indices(3, -1));
  }
}

TEST(TileWeights, BuildLongAndShortRowsOfTablesAlike) {
  const Indices offsets = offsets_of({3, 256, 257, 0, 300, 1, 2000, 258});
  std::vector<double> weights = weights_of(Profile::uneven, offsets.back());
  std::fill(weights.begin() + offsets[4], weights.begin() + offsets[5], 0);
  const WeightTables tables(Exec(), to_array(weights), to_array(offsets));
  for (const int64_t row : {0, 1, 2, 5, 6, 7}) {
    const std::vector<double> own(weights.begin() + offsets[row], weights.begin() + offsets[row + 1]);
    ASSERT_TRUE(same_bits(filled(some_rng(row), tables(row), 5000), model_weighted(some_rng(row), own, 5000)))
        << row;
  }
}

}  // namespace
}  // namespace kybos::test
