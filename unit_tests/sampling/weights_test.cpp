// Tables, the pick without one, and resampling.
#include <list>
#include <span>

#include "fill/routes.hpp"
#include "model.hpp"

namespace kybos::test {
namespace {

constexpr uint64_t draws = uint64_t{1} << 53;

template <class Given>
std::vector<double> shares(const Given& weights) {
  const WeightTable table(serial, weights);
  std::vector<double> result;
  for (const int64_t i : iota(table.size())) result.push_back(table.pmf(i));
  return result;
}

TEST(WeightTable, DrawsWhatABinarySearchOfExactSumsWould) {
  for (const Profile profile : profiles) {
    for (const int64_t n : {1, 2, 100, 300, 5001, 70001}) {
      const std::vector<double> weights = weights_of(profile, n);
      const Indices expected = model_weighted(some_rng(n), weights, 20000);
      for_each_instruction_set([&] {
        const WeightTable table(Exec(), to_array(weights));
        ASSERT_TRUE(same_bits(filled(some_rng(n), table, 20000), expected)) << n;
      });
      ASSERT_TRUE(same_bits(chained(some_rng(n), WeightTable(serial, weights), 20000), expected)) << n;
      ASSERT_TRUE(same_bits(chained(some_rng(n), WeightedPick(weights), 50), first_of(expected, 50))) << n;
    }
  }
}

TEST(WeightTable, IsADistributionLikeAnyOther) {
  if constexpr (detail::host_can_access<Exec::memory_space>) {
    for (const int64_t n : {7, 3000}) {
      const WeightTable<Exec::memory_space, short> table(to_array(weights_of(Profile::uneven, n)));
      expect_all_routes_agree(some_rng(n), table, 5000);
    }
  }
}

// A table lives where its weights do.
static_assert(std::is_same_v<decltype(WeightTable(std::vector{1.0}))::memory_space, Kokkos::HostSpace>);
static_assert(
    std::is_same_v<decltype(WeightTable(serial, std::vector{1.0}))::memory_space, Kokkos::HostSpace>);
static_assert(std::is_same_v<decltype(WeightTable(Array<float>()))::memory_space, Exec::memory_space>);
static_assert(std::is_same_v<decltype(WeightTable(LogWeights(Indices())))::memory_space, Kokkos::HostSpace>);
static_assert(std::is_same_v<decltype(WeightTables(Indices(), Indices()))::memory_space, Kokkos::HostSpace>);

TEST(WeightTable, OwnsItsData) {
  WeightTable<> table;
  {
    const Array<float> weights = to_array<float>({0, 2, 0});
    table = WeightTable(weights);
    Kokkos::deep_copy(weights, 1);
  }
  EXPECT_EQ(filled(some_rng(1), table, 100), Indices(100, 1));
}

/// The draws just below and at each running sum.
TEST(WeightTable, GivesADrawOnARunningSumToTheNextPositiveWeight) {
  for (const Profile profile : profiles) {
    const std::vector<double> weights = weights_of(profile, 999);
    const WeightTable table(serial, weights);
    const WeightedPick pick(weights);
    const auto total =
        std::accumulate(weights.begin(), weights.end(), uint128_t{0},
                        [](uint128_t sum, double w) { return sum + static_cast<uint128_t>(w); });
    uint128_t sum = 0;
    for (uint64_t i = 0, low = 0; i < weights.size(); ++i) {
      sum += static_cast<uint128_t>(weights[i]);
      const auto high = static_cast<uint64_t>(((sum << 53) + total - 1) / total);
      ASSERT_EQ(table.pmf(i) * 0x1p53, high - low);
      for (const uint64_t k : {low, high - 1}) {
        ASSERT_TRUE(low == high || (from_bits(table, k) == i && from_bits(pick, k) == i)) << i;
      }
      low = high;
    }
  }
  // These sums have more bits than a table keeps.
  for (int seed = 0; seed < 40; ++seed) {
    const std::vector<double> equal(8 * 2561, rand_at(Philox4x32(seed), Uniform<double>(), 0));
    const WeightTable table(serial, equal);
    for (const uint64_t eighths : {1, 3, 5, 7}) {
      ASSERT_EQ(from_bits(table, draws / 8 * eighths), 2561 * eighths);
      ASSERT_EQ(from_bits(WeightedPick(equal), draws / 8 * eighths), 2561 * eighths);
    }
  }
  const double gaps[] = {0, 1, 0, 0, 1, 2, 0};
  const WeightTable table(serial, gaps);
  for (const auto& [k, index] : std::map<uint64_t, int64_t>{
           {0, 1}, {draws / 4 - 1, 1}, {draws / 4, 4}, {draws / 2 - 1, 4}, {draws / 2, 5}, {draws - 1, 5}}) {
    EXPECT_EQ(from_bits(table, k), index);
    EXPECT_EQ(from_bits(WeightedPick(gaps), k), index);
  }
}

TEST(WeightTable, TakesTotalsThatADoubleCannotHold) {
  EXPECT_EQ(shares(std::vector{1e308, 1e308, 0.0}), (std::vector{0.5, 0.5, 0.0}));
  EXPECT_NEAR(shares(std::vector{5e-324, 1e-323})[0], 1.0 / 3, 2e-16);
  EXPECT_EQ(shares(std::vector{-0.0, 1e-300, 1e300}), (std::vector{0.0, 0.0, 1.0}));
}

TEST(WeightTable, TakesAnyRealType) {
  const std::vector<double> expected{0.25, 0, 0.75};
  EXPECT_EQ(shares(std::vector<float>{1e-45F, 0, 4e-45F}), expected);
  EXPECT_EQ(shares(std::array<std::uint8_t, 3>{85, 0, 255}), expected);
  EXPECT_EQ(shares(std::list<int64_t>{3001, 0, 9003}), expected);
  EXPECT_EQ(shares(std::vector<bool>{true, false, true}), (std::vector{0.5, 0.0, 0.5}));
  EXPECT_EQ(shares(std::vector<Kokkos::Experimental::half_t>{1.0F, 0.0F, 3.0F}), expected);
  // As doubles these would be equal, and the middle draw would go to the second.
  constexpr int64_t big = int64_t{1} << 58;
  EXPECT_EQ(from_bits(WeightTable(std::vector{big + 1, big}), draws / 2), 0);
  EXPECT_EQ(from_bits(WeightTable(std::vector{ones, ones - 256}), draws / 2), 0);
  EXPECT_EQ(from_bits(WeightTable(std::vector{int128_t{big + 1} << 40, int128_t{big} << 40}), draws / 2), 0);
#ifndef __CUDACC__
  if constexpr (std::numeric_limits<long double>::digits > 60) {
    EXPECT_EQ(from_bits(WeightTable(std::vector<long double>{big, big - 1}), draws / 2), 0);
  }
#endif
}

TEST(WeightTable, NeverDrawsTheZerosAfterManyEqualFloats) {
  const Array<float> weights("weights", 7000000);
  Kokkos::deep_copy(Kokkos::subview(weights, std::pair(0, 5000000)), 0.1F);
  const Indices drawn = filled(Philox4x32(1), WeightTable(weights), 200000);
  EXPECT_LT(*std::max_element(drawn.begin(), drawn.end()), 5000000);
  EXPECT_EQ(from_bits(WeightTable(serial, to_vector(weights)), ones), 4999999);
}

TEST(LogWeights, OnlyTheirDifferencesMatter) {
  for (const double shift : {0.0, 1e4, -1e4}) {
    const auto result =
        shares(LogWeights(std::vector<double>{shift, -infinity, shift + 1, shift - 20, shift - 2e4}));
    const double total = 1 + std::exp(1) + std::exp(-20);
    const std::vector<double> expected{1 / total, 0, std::exp(1) / total, std::exp(-20) / total, 0};
    for (int i = 0; i < 5; ++i) EXPECT_NEAR(result[i], expected[i], expected[i] > 0 ? 4e-16 : 0);
  }
  EXPECT_EQ(shares(LogWeights(std::vector<double>{-1e308, 1e308, 1e308})), (std::vector{0.0, 0.5, 0.5}));
  const std::vector<float> equal(1 << 17, 3.7F);
  EXPECT_EQ(shares(LogWeights(equal)), std::vector(1 << 17, 0x1p-17));
  const std::vector<float> logits = filled(Philox4x32(1), Normal<float>(0, 3), 200);
  const std::vector<double> expected = shares(LogWeights(logits));
  for_each_instruction_set([&] { EXPECT_EQ(shares(LogWeights(logits)), expected); });
  EXPECT_EQ(chained(some_rng(1), WeightedPick(LogWeights(logits)), 500),
            filled(some_rng(1), WeightTable(LogWeights(to_array(logits))), 500));
}

TEST(WeightTables, EachRowDrawsWhatItsOwnTableWould) {
  Indices lengths = filled(Philox4x32(1), Range<int64_t>(0, 12), 3000);
  lengths.insert(lengths.end(), {5000, 0, 0});
  const Indices offsets = offsets_of(lengths);
  std::vector<double> weights = filled(Philox4x32(2), Uniform<double>(-1, 1), offsets.back());
  for (std::size_t row = 0; row < lengths.size(); ++row) {
    for (int64_t i = offsets[row]; i < offsets[row + 1]; ++i)
      weights[i] = std::ldexp(std::max(weights[i], 0.0), static_cast<int>(row % 2000) - 1000);
  }
  const WeightTables tables(Exec(), to_array(weights), to_array(offsets));
  const WeightTables on_host(serial, weights, offsets);
  ASSERT_EQ(tables.rows(), std::ssize(lengths));
  for (int64_t row = 0; row < tables.rows(); ++row) {
    const std::span own(weights.data() + offsets[row], lengths[row]);
    const bool positive = std::any_of(own.begin(), own.end(), [](double w) { return w > 0; });
    ASSERT_EQ(on_host(row).is_drawable(), positive);
    ASSERT_EQ(on_host(row).size(), lengths[row]);
    if (!positive) continue;
    const WeightTable table(serial, own);
    ASSERT_EQ(filled(some_rng(row), tables(row), 40), chained(some_rng(row), table, 40));
    ASSERT_EQ(from_bits(on_host(row), ones), from_bits(table, ones));
    ASSERT_EQ(on_host(row).pmf(0), table.pmf(0));
  }
}

TEST(WeightTables, AnAllZeroRowIsAnErrorOnlyWhenDrawnFrom) {
  const WeightTables tables(LogWeights(std::vector<double>{-infinity, -infinity, 5.0}),
                            std::vector{0, 2, 2, 3});
  StatefulRNG g(some_rng(1));
  Indices some{7, 7};
  rand_fill(serial, g, tables(0), Indices());
  EXPECT_INVALID(g(tables(0)), "kybos::WeightTables: row = 0, but it has no positive weight");
  EXPECT_INVALID(rand_at(g, tables(1), 0), "row = 1");
  EXPECT_INVALID(rand_fill(serial, g, tables(0), some), "row = 0");
  EXPECT_INVALID(tables(3), "row = 3, but it must be from 0 to rows() - 1");
  EXPECT_INVALID(tables(-1), "row = -1");
  EXPECT_EQ(some, (Indices{7, 7}));
  EXPECT_EQ(g.generator(), some_rng(1));
  EXPECT_EQ(g(tables(2)), 0);
  EXPECT_EQ(WeightTables(Indices(), std::span(some).subspan(2)).rows(), 0);
}

TEST(WeightErrors, NameTheFirstBadWeight) {
  std::vector<double> weights(50000, 1);
  weights[49000] = -2;
  for (const auto& [bad, text] : std::vector<std::pair<double, std::string>>{
           {-1e-320, "-1e-320"}, {infinity, "inf"}, {-infinity, "-inf"}, {std::nan(""), "nan"}}) {
    weights[30001] = bad;
    const std::string message = "weights[30001] = " + text + ", but it must be finite and not negative";
    EXPECT_INVALID(WeightTable(to_array(weights)), "kybos::WeightTable: " + message);
    EXPECT_INVALID(WeightedPick(weights), "kybos::WeightedPick: " + message);
    EXPECT_INVALID(WeightTables(to_array(weights), to_array<int>({0, 7, 50000})), message);
    EXPECT_INVALID(resample_next<int>(some_rng(1), to_array(weights), 0), "kybos::resample_next: " + message);
  }
  EXPECT_INVALID(WeightTable(std::vector{1.0F, -0.1F}), "weights[1] = -0.1, but");
  EXPECT_INVALID(WeightTable(LogWeights(weights)), "log-weights[30001] = nan, but");
  EXPECT_INVALID(WeightTable(LogWeights(std::vector<double>{infinity})), "log-weights[0] = inf, but");
  EXPECT_INVALID(WeightTable(LogWeights(std::vector<double>{-infinity})),
                 "no log-weight above minus infinity");
  EXPECT_INVALID(WeightTable(Array<double>("zeros", 5)), "there is no positive weight");
  EXPECT_INVALID(WeightTable(Array<double>()), "there is no positive weight");
  EXPECT_INVALID((WeightTable<Kokkos::HostSpace, std::int8_t>(std::vector(129, 1))), "index type cannot");
  EXPECT_INVALID(filled(some_rng(1), WeightTable<>(), 1), "never built");
  EXPECT_INVALID(WeightTables(std::vector{1, 2}, std::vector{0, 1}), "offsets[1] = 1");

  const WeightTable table(std::vector{1, 2, 3});
  const Kokkos::View<int64_t*, Kokkos::HostSpace> storage(reinterpret_cast<int64_t*>(table.search().highs),
                                                          2);
  EXPECT_INVALID(rand_fill(some_rng(1), table, storage), "overlaps the table's storage");
  EXPECT_INVALID(randsample_fill(some_rng(1), Range<int64_t>(1, 3), table, storage), "the table's storage");
}

/// Tooth j is at (j + u) / count of the total. The weights must be whole, with a total below 2^55.
Indices model_resample(const std::vector<double>& weights, const std::vector<double>& us, int64_t count) {
  uint128_t total = 0;
  for (const double w : weights) total += static_cast<uint128_t>(w);
  Indices parents;
  uint128_t sum = 0;
  for (int64_t j = 0, i = -1; j < count; ++j) {
    const uint128_t tooth =
        (static_cast<uint128_t>(j) << 53) + static_cast<uint128_t>(us[j % us.size()] * 0x1p53);
    while ((sum * count << 53) <= tooth * total) sum += static_cast<uint128_t>(weights[++i]);
    parents.push_back(i);
  }
  return parents;
}

TEST(Resample, LaysACombOverExactSums) {
  for (const Profile profile : profiles) {
    for (const auto& [n, count] :
         {std::pair(1, 3), {5, 0}, {100, 1}, {100, 30001}, {30001, 100}, {20011, 20011}}) {
      const std::vector<double> weights = weights_of(profile, n);
      for (const Resampling scheme : {Resampling::systematic, Resampling::stratified}) {
        const auto rng = some_rng(n);
        const int used = scheme == Resampling::systematic ? std::min(count, 1) : count;
        const Indices expected = model_resample(weights, filled(rng, Uniform<double>(), used), count);
        const auto [parents, next] = resample_next(Exec(), rng, to_array(weights), count, scheme);
        ASSERT_TRUE(same_bits(to_vector(parents), expected));
        EXPECT_EQ(next, rand_skip(rng, Uniform<double>(), used));

        std::vector<int> offspring(n);
        for (const int64_t parent : expected) ++offspring[parent];
        const Array<int> counts("counts", n);
        EXPECT_EQ(resample_counts_fill(rng, to_array(weights), count, counts, scheme), next);
        ASSERT_TRUE(same_bits(to_vector(counts), offspring));
      }
    }
  }
}

TEST(Resample, GivesAToothOnARunningSumToTheNextElement) {
  const double weights[] = {1, 0, 1, 4};
  const auto ends = [&](int64_t teeth, uint64_t k) {
    const CallingThread thread;
    detail::Crew crew("test", thread);
    std::vector<uint64_t> counts(4);
    const auto scaled = detail::ScaledWeights(detail::WeightArgument(weights).checked(crew), 4);
    detail::count_teeth(crew, detail::sum_runs(crew, scaled, crew.runs(4), counts.data()),
                        detail::EvenComb{teeth, k}, counts.data());
    return Indices(counts.begin(), counts.end());
  };
  EXPECT_EQ(ends(6, 0), (Indices{1, 1, 2, 6}));
  EXPECT_EQ(ends(6, draws - 1), (Indices{1, 1, 2, 6}));
  EXPECT_EQ(ends(3, draws / 2), (Indices{0, 0, 1, 3}));
  EXPECT_EQ(ends(3, draws / 2 - 1), (Indices{1, 1, 1, 3}));
}

TEST(Resample, GivesEqualWeightsEqualCountsAndMayOverwriteThem) {
  for (const Resampling scheme : {Resampling::systematic, Resampling::stratified}) {
    const auto parents =
        resample_next(some_rng(1), to_array(std::vector(100003, 0.1F)), 100003, scheme).value;
    EXPECT_TRUE(same_bits(to_vector(parents), iota(100003)));
  }
  const Array<int64_t> both = to_array<int64_t>({1, 0, 3, 4});
  static_cast<void>(resample_counts_fill(some_rng(1), both, int64_t{1} << 40, both));
  EXPECT_EQ(to_vector(both), (Indices{int64_t{1} << 37, 0, int64_t{3} << 37, int64_t{1} << 39}));
  static_cast<void>(resample_fill(some_rng(1), LogWeights(both), both));
  EXPECT_EQ(to_vector(both), Indices(4, 3));
}

TEST(ResampleErrors, NameTheCause) {
  const auto weights = to_array(std::vector(200, 1.0));
  const Array<std::int8_t> bytes("bytes", 200);
  EXPECT_INVALID(resample_fill(some_rng(1), weights, bytes), "kybos::resample_fill: the last index = 199");
  EXPECT_INVALID(resample_counts_fill(some_rng(1), weights, 128, bytes), "count = 128");
  EXPECT_INVALID(resample_counts_fill(some_rng(1), weights, 5, Array<int>("few", 3)), "size = 3");
  EXPECT_INVALID(resample_next(some_rng(1), weights, -1), "count = -1");
  EXPECT_INVALID(resample_next(some_rng(1), weights, int64_t{1} << 50), "at most 2^40");
  EXPECT_EXHAUSTED(resample_next(near_end<Philox4x32>(105), weights, 2, Resampling::stratified),
                   "too few bits");
}

}  // namespace
}  // namespace kybos::test
