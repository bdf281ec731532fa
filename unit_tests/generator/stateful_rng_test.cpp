#include <algorithm>
#include <numeric>

#include "greedy.hpp"
#include "support.hpp"

namespace kybos::test {
namespace {

using Stateful = StatefulRNG<Philox4x32>;
static_assert(!std::is_copy_constructible_v<Stateful> && !std::is_copy_assignable_v<Stateful>);
static_assert(std::is_nothrow_move_constructible_v<Stateful>);
static_assert(std::uniform_random_bit_generator<Stateful>);

/// Draws of random lengths, some of which leave bits unread, through the host's cursor and the device's.
template <class G>
void expect_same_as_rand_next(G rng, int draws, std::mt19937& random) {
  StatefulRNG g(rng);
  detail::RegisterCursor device(rng);
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  for (int i = 0; i < draws; ++i) {
    const int width = 1 + below(64);
    const Greedy draw = below(8) > 0 ? Greedy{width, 1, width}
                                     : Greedy{1 + below(below(2) > 0 ? 300 : 9000), below(40), width};
    const auto [value, next] = rand_next(rng, draw);
    rng = next;
    ASSERT_EQ(g(draw), value) << "draw " << i;
    ASSERT_EQ(device.draw("test", draw), value) << "draw " << i;
    ASSERT_EQ(g.generator(), rng);
    ASSERT_EQ(device.generator(), rng);
  }
}

KYBOS_GENERATOR_SUITE(EveryStateful, AllGenerators);

TYPED_TEST(EveryStateful, EqualsChainedDraws) {
  using G = TypeParam;
  for_each_instruction_set([] {
    std::mt19937 random(4);
    for (int stream = 0; stream < 200; ++stream)
      expect_same_as_rand_next(G(stream, Position(random() % 1000)), stream % 70 == 0 ? 300 : 1, random);
    expect_same_as_rand_next(G(1, Position((uint64_t{G::Core::block_bits} << 32) - 5000)), 500, random);
  });
}

TYPED_TEST(EveryStateful, ReadsToTheVeryEnd) {
  using G = TypeParam;
  constexpr int draws = 700;
  const G start = near_end<G>(53 * draws + 20);
  StatefulRNG g(start);
  for (const double expected : chained(start, Uniform<double>(), draws))
    ASSERT_EQ(g(Uniform<double>()), expected);
  EXPECT_EXHAUSTED(g(Uniform<double>()), "too few bits");
  EXPECT_EXHAUSTED(g(Greedy{21, 1, 1}), "too few bits");
  EXPECT_EXHAUSTED(g.template draw<3>(Bits<std::uint8_t>()), "kybos::draw");
  EXPECT_EQ(g.generator(), near_end<G>(20));
  EXPECT_EQ(g(Greedy{20, 1, 20}), rand_at(near_end<G>(20), Greedy{20, 1, 20}, 0));
  EXPECT_EXHAUSTED(g(Bits<bool>()), "too few bits");
}

TEST(StatefulRNG, IsAdvancedByEveryVerb) {
  const Normal<double> normal;
  const std::vector<double> expected = chained(Philox4x32(9), normal, 20);
  Stateful g(Philox4x32(9));
  EXPECT_EQ(rand_next(g, normal), expected[0]);
  EXPECT_EQ(rand_at(g, normal, 2), expected[3]);
  rand_skip(g, normal, 2);
  const auto [x, y] = g.draw<2>(normal);
  EXPECT_EQ(x, expected[3]);
  EXPECT_EQ(y, expected[4]);
  const Array<double> view("view", 2);
  rand_fill(Exec(), g, normal, view);
  EXPECT_EQ(to_vector(view)[1], expected[6]);
  rand_fill(g, normal, view);
  EXPECT_EQ(to_vector(view)[1], expected[8]);
  EXPECT_EQ(to_vector(rand_next(Exec(), g, normal, 3))[2], expected[11]);
  EXPECT_EQ(g(normal), expected[12]);

  const auto [streams, after_streams] = streams_next(g.generator());
  EXPECT_EQ(streams_next(g), streams);
  const auto [child, after_spawn] = spawn_next(after_streams);
  EXPECT_EQ(g.spawn(), child);
  EXPECT_EQ(g.generator(), after_spawn);
  EXPECT_EQ(after_spawn.position(), Position{13 * 52 + 64 + 64 + 63});
}

// NOLINTBEGIN(*-use-after-move, *.Move)
TEST(StatefulRNG, CannotBeReplayedThroughAMove) {
  const std::vector<uint64_t> expected = chained(Philox4x32(9), Bits<uint64_t>(), 3);
  Stateful first(Philox4x32(9));
  EXPECT_EQ(first(), expected[0]);
  Stateful second(std::move(first));
  EXPECT_EQ(second(), expected[1]);
  EXPECT_EXHAUSTED(first(), "moved from");
  first = std::move(second);
  EXPECT_EQ(first(), expected[2]);
  EXPECT_EXHAUSTED(rand_next(second, Bits<int>()), "kybos::rand_next: the generator was never seeded");
}
// NOLINTEND(*-use-after-move, *.Move)

TEST(StatefulRNG, DrivesTheStandardLibrary) {
  Stateful g(Philox4x32(9));
  std::vector<int> values(100);
  std::iota(values.begin(), values.end(), 0);
  const std::vector<int> sorted = values;
  std::shuffle(values.begin(), values.end(), g);
  EXPECT_NE(values, sorted);
  EXPECT_TRUE(std::is_permutation(values.begin(), values.end(), sorted.begin()));
  EXPECT_GT(g.generator().position(), Position{0});

  std::vector<double> normals(20000);
  std::normal_distribution<double> normal(3, 2);
  for (double& x : normals) x = normal(g);
  EXPECT_LT(kolmogorov(normals, [](double x) { return std::erfc((3 - x) / std::sqrt(8)) / 2; }), 2.8);
  std::uniform_int_distribution<int> die(1, 6);
  int sixes = 0;
  for (int i = 0; i < 60000; ++i) sixes += die(g) == 6 ? 1 : 0;
  EXPECT_NEAR(sixes, 10000, count_tolerance(60000, 1.0 / 6));
}

}  // namespace
}  // namespace kybos::test
