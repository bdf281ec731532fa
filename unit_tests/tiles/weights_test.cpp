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

TEST(TileWeights, RaceAmongTiesThatOverflowALeaf) {
  // Beside these masks the noise is lost, so they follow the others in the order of their indices.
  std::vector<double> logs(9000, -1e30);
  Indices masked;
  for (int64_t i = 0; i < 9000; ++i) {
    if (i % 100 == 0) logs[i] = 0;
    if (i % 100 != 0) masked.push_back(i);
  }
  const Array<int64_t> sample("sample", 9000);
  const Array<double> given = to_array(logs);
  static_cast<void>(
      randsample_fill(Exec(), some_rng(2), Range<int64_t>(0, 8999), LogWeights(given), sample, Replace::no));
  const Indices order = to_vector(sample);
  EXPECT_EQ(Indices(order.begin() + 90, order.end()), masked);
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
