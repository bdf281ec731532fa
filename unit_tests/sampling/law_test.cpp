// The worked example, the reference model's results, and the rule for ties.
#include "masked_keys.hpp"
#include "model.hpp"

namespace kybos::test {
namespace {

TEST(WorkedExample, EveryRow) {
  const auto at = [](int position) { return Philox4x32(42, Position{position}); };
  EXPECT_EQ(filled(at(64), Range<int>(2, 20, 2), 5), (std::vector{2, 20, 12, 18, 14}));
  EXPECT_EQ(filled(at(704), Range<int>(1, 6), 16),
            (std::vector{1, 2, 3, 3, 1, 4, 6, 2, 5, 4, 3, 2, 2, 3, 3, 2}));
  EXPECT_EQ(filled(at(1792), Pick("abc"), 4), (std::vector{'a', 'c', 'c', 'c'}));

  StatefulRNG g(at(2622));
  const auto sample = [&](int position, const auto&... arguments) {
    EXPECT_EQ(g.generator().position(), Position{position});
    return to_vector(randsample_next(g, arguments...));
  };
  using Words = std::vector<std::string>;
  const WeightTable table(to_array<double>({1, 3, 0}));
  EXPECT_EQ(sample(2622, Words{"red", "green", "blue"}, 6),
            (Words{"green", "red", "blue", "blue", "green", "red"}));
  EXPECT_EQ(sample(3006, Range<int>(1, 1000000), 8),
            (std::vector{541612, 305429, 441509, 684100, 845496, 783760, 65304, 924179}));
  g.reset(at(4542));
  EXPECT_EQ(sample(4542, Range<int>(1, 52), 5, Replace::no), (std::vector{41, 21, 39, 8, 35}));
  EXPECT_EQ(sample(7870, Range<int>(0, 2), to_array<double>({1, 3, 0}), 12),
            (std::vector{1, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1, 1}));
  EXPECT_EQ(sample(8506, Range<int>(0, 3), to_array<double>({4, 1, 2, 0}), 2, Replace::no),
            (std::vector{2, 1}));
  EXPECT_EQ(sample(8714, Range<int>(0, 2), table, 12), (std::vector{1, 1, 0, 1, 1, 1, 0, 0, 0, 0, 1, 0}));
}

template <class G>
Indices order_masked(const G& rng, uint64_t mask, const Indices& offsets) {
  const Exec exec;
  detail::Crew crew("test", exec);
  const auto starts = to_array(offsets);
  const Array<int64_t> view = to_array(iota(offsets.back()));
  detail::order_rows(crew, MaskedKeys<G>{{{rng}}, mask},
                     detail::checked_segments(crew, detail::array_of(starts), offsets.back()),
                     detail::singly(detail::elements_of(view)));
  return to_vector(view);
}

TEST(Ties, FollowTheLawWhetherWholeOrInTheLeadingBits) {
  const auto rng = some_rng(6);
  for (const auto& [n, mask] : std::vector<std::pair<int64_t, uint64_t>>{{2, 0},
                                                                         {100, 0},
                                                                         {3000, top_bits(8)},
                                                                         {3000, 0xFFF},
                                                                         {3000, top_bits(5) | 0xFFFFFF},
                                                                         {70000, top_bits(15) | 1},
                                                                         {70000, ones >> 3}}) {
    std::vector<uint64_t> keys = filled(rng, Bits<uint64_t>(), n);
    for (uint64_t& key : keys) key &= mask;
    const Indices expected = model_order(rng, keys);
    for_each_instruction_set(
        [&] { ASSERT_TRUE(same_bits(order_masked(rng, mask, {0, n}), expected)) << mask; });

    // Such keys make a shortlist longer than was guessed. With their top bits set, it comes out too short.
    for (const uint64_t set : {uint64_t{0}, top_bits(2)}) {
      for (uint64_t& key : keys) key |= set;
      const Exec exec;
      detail::Crew crew("test", exec);
      const Array<int64_t> head("head", n / 50);
      detail::write_items(crew, Range<int64_t>(0, n),
                          detail::shortlist(crew, MaskedKeys<Philox4x32>{{{rng}}, mask, set}, n, n / 50),
                          detail::elements_of(head));
      ASSERT_TRUE(same_bits(to_vector(head), first_of(model_order(rng, keys), n / 50))) << mask;
    }
  }
}

TEST(Ties, FollowTheLawAmongAFewElementsOfOneThread) {
  for (int seed = 0; seed < 20; ++seed) {
    std::vector<uint64_t> keys = chained(some_rng(seed), Bits<uint64_t>(), 9);
    for (uint64_t& key : keys) key &= top_bits(4);
    Indices values = iota(9);
    const CallingThread thread;
    detail::Crew crew("test", thread);
    detail::order_rows(crew, MaskedKeys<Philox4x32>{{{some_rng(seed)}}, top_bits(4)}, {9},
                       detail::singly(detail::elements_of(values.data(), 9)));
    ASSERT_EQ(values, model_order(some_rng(seed), keys));
  }
}

TEST(Ties, StayWithinTheirSegments) {
  const Indices offsets = offsets_of(filled(Philox4x32(1), Range<int64_t>(0, 9), 2000));
  for (const uint64_t mask : {uint64_t{0}, top_bits(1), top_bits(3)}) {
    Indices expected;
    for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
      std::vector<uint64_t> keys;
      for (int64_t i = offsets[s]; i < offsets[s + 1]; ++i)
        keys.push_back(rand_at(some_rng(1), Bits<uint64_t>(), i) & mask);
      for (const int64_t i : model_order(some_rng(1), keys)) expected.push_back(offsets[s] + i);
    }
    ASSERT_TRUE(same_bits(order_masked(some_rng(1), mask, offsets), expected));
  }
}

uint64_t digest(const Indices& indices) {
  uint64_t hash = 0;
  for (const int64_t i : indices) hash = hash * 0x9E3779B97F4A7C15 + static_cast<uint64_t>(i) + 1;
  return hash;
}

using SomeShapes = testing::Types<Philox4x32, Threefry2x32, ChaCha12>;
KYBOS_GENERATOR_SUITE(GoldenSamples, SomeShapes);

/// The calls of scripts/make_golden.py, in the same order.
TYPED_TEST(GoldenSamples, EqualTheReferenceModel) {
  static const std::map<std::string, std::vector<uint64_t>> golden{
#include "golden.inc"
  };
  StatefulRNG g(TypeParam(2026, Position{77}));
  std::vector<uint64_t> values;
  for (const int n : {9, 700, 70000}) values.push_back(digest(to_vector(randperm_next(g, n))));
  values.push_back(digest(to_vector(randcycle_next(g, 700))));
  values.push_back(digest(order_masked(g.generator(), top_bits(6), {0, 700})));

  std::vector<double> weights = to_vector(rand_next(g, Uniform<double>(), 2000));
  for (double& w : weights) w = w < 0.2 ? 0 : 1 / (1 - w);
  const Range<int64_t> all(0, 1999);
  for (const int count : {10, 3000})
    values.push_back(digest(to_vector(randsample_next(g, all, to_array(weights), count))));
  for (const int count : {10, 1500})
    values.push_back(digest(to_vector(randsample_next(g, all, to_array(weights), count, Replace::no))));
  for (const uint64_t n : {16ULL, 17ULL, 1000ULL, 1000000000000000ULL, 1ULL << 63}) {
    Indices last(16);
    permutation_fill(serial, permutation_next(g, n), last, n - 16);
    values.push_back(digest(last));
  }
  values.push_back(static_cast<uint64_t>(g.generator().position()));
  EXPECT_EQ(values, golden.at(TypeParam::name()));
}

}  // namespace
}  // namespace kybos::test
