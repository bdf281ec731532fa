#include <Kokkos_DynRankView.hpp>
#include <Kokkos_OffsetView.hpp>

#include <optional>

#include "routes.hpp"

namespace kybos::test {
namespace {

using ThreeIndices = std::array<int64_t, 3>;

template <class T>
using Cuboid = Kokkos::View<T***, Kokkos::LayoutStride, Exec>;

/// The global index of a block's cell, or none if it is to stay untouched.
std::optional<uint64_t> global_cell(const Block& block, const ThreeIndices& cell) {
  uint64_t index = 0;
  for (int r = 0; r < block.rank(); ++r) {
    const int128_t extent = block.global_extent(r);
    const int128_t at = int128_t{block.origin(r)} + cell.at(static_cast<std::size_t>(r));
    if (block.outside(r) != Outside::periodic && (at < 0 || at >= extent)) return {};
    index = index * static_cast<uint64_t>(extent) + static_cast<uint64_t>((at % extent + extent) % extent);
  }
  return index;
}

struct BlockCase {
  ThreeIndices extents, strides;
  Block block;

  template <class T>
  Cuboid<T> view_of(const Array<T>& memory) const {
    return Cuboid<T>(memory.data() + 1, Kokkos::LayoutStride(extents[0], strides[0], extents[1], strides[1],
                                                             extents[2], strides[2]));
  }

  /// The View's memory, with zeros around it and in its gaps.
  template <class G, class D>
  std::vector<typename D::result_type> expected(const G& rng, const D& distribution) const {
    std::vector<typename D::result_type> memory(
        2 + std::max({extents[0] * strides[0], extents[1] * strides[1], extents[2] * strides[2]}));
    for (int64_t n = 0; n < extents[0] * extents[1] * extents[2]; ++n) {
      const ThreeIndices cell{n / extents[2] / extents[1], n / extents[2] % extents[1], n % extents[2]};
      if (const auto index = global_cell(block, cell))
        memory[1 + cell[0] * strides[0] + cell[1] * strides[1] + cell[2] * strides[2]] =
            rand_at(rng, distribution, *index);
    }
    return memory;
  }
};

BlockCase random_block_case(std::mt19937& random, int64_t largest_extent) {
  const auto below = [&](int64_t n) { return std::uniform_int_distribution<int64_t>(0, n - 1)(random); };
  const auto one_of = [&](std::initializer_list<int64_t> values) {
    return values.begin()[below(std::ssize(values))];
  };
  ThreeIndices extents{}, global{}, origin{}, strides{};
  do {
    for (int64_t& extent : extents) extent = one_of({1, 2 + below(3), 5 + below(40), 50 + below(3000)});
  } while (extents[0] * extents[1] * extents[2] > 12000);
  std::array<Outside, 3> outside{};
  for (std::size_t r = 0; r < 3; ++r) {
    const int64_t n = extents[r];
    outside[r] = static_cast<Outside>(below(3));
    global[r] = one_of({n, n + below(5), n + below(300), largest_extent});
    origin[r] = below(global[r] - n + 1);
    if (outside[r] == Outside::error) continue;
    global[r] = one_of({global[r], global[r], 1 + below(n)});
    origin[r] = one_of({origin[r], -below(4), global[r] - n + below(4), below(4 * n) - 2 * n});
  }
  std::array<std::size_t, 3> order{2, 1, 0};
  if (below(2) == 0) std::shuffle(order.begin(), order.end(), random);
  int64_t stride = one_of({1, 1, 1, 2});
  for (const std::size_t r : order) {
    strides[r] = stride;
    stride = stride * extents[r] + one_of({0, 0, 0, 3});
  }
  return {extents, strides, Block(global, origin, outside)};
}

template <class G, class D>
void expect_block_matches_rand_at(const G& rng, const D& distribution, const BlockCase& c) {
  const auto expected = c.expected(rng, distribution);
  for_each_instruction_set([&] {
    const Array<typename D::result_type> memory("memory", expected.size());
    ASSERT_EQ(rand_fill(Exec(), rng, distribution, c.view_of(memory), c.block),
              rand_skip(rng, distribution, c.block.global_size()));
    ASSERT_TRUE(same_bits(to_vector(memory), expected));
  });
}

template <class G = Philox4x32, class D>
void expect_random_blocks(const D& distribution, int trials, int64_t largest_extent = 1 << 20) {
  std::mt19937 random(trials);
  for (int trial = 0; trial < trials; ++trial) {
    SCOPED_TRACE(testing::Message() << "trial " << trial);
    const G rng(trial, Position(random() % 1000));
    ASSERT_NO_FATAL_FAILURE(
        expect_block_matches_rand_at(rng, distribution, random_block_case(random, largest_extent)));
  }
}

TEST(BlockFill, EachCellIsRandAtOfItsGlobalIndex) { expect_random_blocks(Uniform<double>(), 400); }

TEST(BlockFill, DrawsOfOneBit) { expect_random_blocks(Bits<bool>(), 100); }

TEST(BlockFill, PrivateStreamsFollowTheGlobalIndex) { expect_random_blocks(Gamma<double>(1.1, 2), 100); }

TEST(BlockFill, OtherSizesOfCounter) {
  expect_random_blocks<Philox2x32>(Bits<uint32_t>(), 60, 1 << 18);
  expect_random_blocks<Threefry4x64>(Bits<uint32_t>(), 60);
}

TEST(BlockFill, GlobalArraysOf2To63ElementsAndMore) {
  constexpr int64_t n = 1 << 21;
  constexpr int64_t most = std::numeric_limits<int64_t>::max();
  for (const Block& block : {Block({n, n, n}, {n - 5, n - 9, n - 20}, Outside::periodic),
                             Block({2 * n - 1, n, n}, {2 * n - 7, n - 10, n - 40}),
                             Block({most, 1, 2}, {most - 2, -most - 1, most}, Outside::periodic),
                             Block({1, 2, most}, {0, -1, most - 7}, Outside::untouched)}) {
    const BlockCase c{{6, 10, 40}, {400, 40, 1}, block};
    expect_block_matches_rand_at(Philox4x32(1), Uniform<double>(), c);
    expect_block_matches_rand_at(Philox4x32(1), Gamma<double>(1.1, 2), c);
  }
}

TEST(BlockFill, RunsAcrossTheCountersWords) {
  const BlockCase c{{6, 10, 40}, {400, 40, 1}, Block({6, 20, 50}, {0, 10, 10})};
  expect_block_matches_rand_at(Philox4x32(1, Position((1ULL << 39) - 100000)), Uniform<double>(), c);
  expect_block_matches_rand_at(Philox4x32(1, Position(ones - 100000)), Gamma<double>(1.1, 2), c);
  expect_block_matches_rand_at(near_end<Philox4x32>(6000 * 53), Uniform<double>(), c);
  expect_block_matches_rand_at(near_end<Threefry4x64>(6000 * 32), Bits<uint32_t>(), c);
}

TEST(BlockFill, ALargeBlockIsWrittenPastTheCaches) {
  const Philox4x32 rng(5);
  for (const int columns : {5, 350}) {
    const int rows = (1 << 21) / columns + 7;
    const Kokkos::View<double**, Kokkos::LayoutRight, Host> view("view", rows, columns);
    static_cast<void>(rand_fill(serial, rng, Uniform<double>(), view, Block({rows, 1000}, {0, 7})));
    for (int64_t n = 0; n < int64_t{rows} * columns; n += 3)
      ASSERT_EQ(view.data()[n], rand_at(rng, Uniform<double>(), n / columns * 1000 + 7 + n % columns)) << n;
  }
}

/// Returns the next generator as the team's last thread saw it.
Philox4x32 fill_block_by_team(const Philox4x32& rng, const Cuboid<double>& view, const Block& block,
                              bool alone) {
  const Array<Philox4x32> next("next", 1);
  Kokkos::parallel_for(
      TeamPolicy(1, alone ? 1 : team_size()), KOKKOS_LAMBDA(const TeamPolicy::member_type& team) {
        const Block copy({block.global_extent(0), block.global_extent(1), block.global_extent(2)},
                         Kokkos::Array<int64_t, 3>{block.origin(0), block.origin(1), block.origin(2)},
                         {block.outside(0), block.outside(1), block.outside(2)});
        const Philox4x32 after = alone ? rand_fill(serial, rng, Uniform<double>(), view, copy)
                                       : rand_fill(team, rng, Uniform<double>(), view, copy);
        if (team.team_rank() == team.team_size() - 1) next(0) = after;
      });
  return to_vector(next)[0];
}

TEST(BlockFill, AllRoutesAgree) {
  std::mt19937 random(3);
  const Philox4x32 rng(9, Position(77));
  const Uniform<double> uniform;
  for (int trial = 0; trial < 40; ++trial) {
    const BlockCase c = random_block_case(random, 1000000);
    const std::vector<double> expected = c.expected(rng, uniform);
    for (const int route : {0, 1, 2}) {
      SCOPED_TRACE(testing::Message() << "trial " << trial << ", route " << route);
      const Array<double> memory("memory", expected.size());
      StatefulRNG g(rng);
      if (route == 2) rand_fill(g, uniform, c.view_of(memory), c.block);
      ASSERT_EQ(route == 2 ? g.generator() : fill_block_by_team(rng, c.view_of(memory), c.block, route == 0),
                rand_skip(rng, uniform, c.block.global_size()));
      ASSERT_TRUE(same_bits(to_vector(memory), expected));
    }
  }
}

TEST(BlockFill, TheDevicesLoop) {
  const BlockCase c{{7, 5, 13}, {65, 13, 1}, Block({9, 4, 11}, {1, -2, -1}, Outside::periodic)};
  detail::Excerpt<Philox4x32> excerpt{Philox4x32(2), {}};
  excerpt.map.prepend(13, 11, 10);
  excerpt.map.prepend(5, 4, 2);
  excerpt.map.prepend(7, 9, 1);
  const std::vector<double> expected = c.expected(excerpt.start, Uniform<double>());
  const Array<double> memory("memory", expected.size());
  fill_in_runs(excerpt, Uniform<double>(), c.view_of(memory));
  EXPECT_TRUE(same_bits(to_vector(memory), expected));
}

TEST(BlockFill, AnOffsetViewsOriginIsThatOfIndexZero) {
  const Philox4x32 rng(4);
  const Kokkos::View<double**, Host> whole("whole", 20, 30);
  const Philox4x32 after = rand_fill(serial, rng, Uniform<double>(), whole);
  const Kokkos::Experimental::OffsetView<double**, Host> local("local", {-2, 11}, {-2, 16});
  const int origin[] = {10, 0};
  EXPECT_EQ(
      rand_fill(serial, rng, Uniform<double>(), local,
                Block(std::vector<std::size_t>{20, 30}, origin, {Outside::untouched, Outside::periodic})),
      after);
  for (int i = -2; i <= 11; ++i)
    for (int j = -2; j <= 16; ++j) ASSERT_EQ(local(i, j), i < 10 ? whole(10 + i, (j + 30) % 30) : 0);

  const Kokkos::DynRankView<double, Host> dynamic("dynamic", 3, 4);
  static_cast<void>(rand_fill(serial, rng, Uniform<double>(), dynamic, Block({20U, 30L}, {short{5}, 6UL})));
  EXPECT_EQ(dynamic(2, 3), whole(7, 9));
}

template <class D>
void expect_block_of_rows(const D& distribution, int length) {
  const Philox4x32 rng(6, Position(5));
  const Kokkos::View<double***, Host> whole("whole", 30, 41, length);
  const Philox4x32 after = rand_fill(serial, rng, distribution, whole);
  for (const int columns : {1, 9, 41}) {
    for (const bool left : {false, true}) {
      const Kokkos::View<double***, Kokkos::LayoutStride, Host> view(
          "view", left ? Kokkos::LayoutStride(25, 1, columns, 25, length, 25 * columns)
                       : Kokkos::LayoutStride(25, columns * length, columns, length, length, 1));
      const int first = columns == 41 ? 0 : -1;
      ASSERT_EQ(rand_fill(serial, rng, distribution, view, Block({30, 41}, {3, first}, Outside::periodic)),
                after);
      for (int n = 0; n < 25 * columns * length; ++n) {
        const int i = n / length / columns, j = n / length % columns, k = n % length;
        ASSERT_EQ(view(i, j, k), whole(3 + i, (first + j + 41) % 41, k)) << columns << ", " << n;
      }
    }
  }
  const Kokkos::View<double***, Kokkos::LayoutStride, Host> strided = whole;
  EXPECT_INVALID(rand_fill(serial, rng, distribution, strided, Block({30, 41, length}, {0, 0, 0})),
                 "the block's rank = 3, but it must be one less than the destination's");
}

TEST(BlockFill, RowsOfVectors) {
  expect_block_of_rows(Direction<double, 3>(), 3);
  for (const int length : {2, 150}) {
    const Kokkos::View<double*, Host> alpha("alpha", length);
    Kokkos::deep_copy(alpha, 0.7);
    expect_block_of_rows(DynamicDirichlet(serial, alpha), length);
  }
}

TEST(BlockFill, AnEmptyBlockSkipsTheWholeArray) {
  const Philox4x32 rng(1);
  const Uniform<double> uniform;
  const Kokkos::View<double**, Host> none;
  EXPECT_EQ(rand_fill(serial, rng, uniform, none, Block({5, 7}, {9, -1})), rand_skip(rng, uniform, 35));
  EXPECT_EQ(rand_fill(serial, rng, uniform, none, Block({0, 7}, {0, 0}, Outside::periodic)), rng);
  EXPECT_EQ(Block({1LL << 62, 1LL << 62, 0}, {0, 0, 0}).global_size(), 0U);
}

TEST(BlockFill, ErrorsComeBeforeAnyWrite) {
  const Kokkos::View<double**, Host> view("view", 4, 6);
  StatefulRNG g(near_end<Philox4x32>(53 * 100));
  const auto fill = [&](const Block& block) { rand_fill(serial, g, Uniform<double>(), view, block); };
  EXPECT_INVALID(
      fill(Block({10, 10}, {0, 5})),
      "kybos::rand_fill: a cell's global index in dimension 1 = 10, but the global extent there is 10");
  EXPECT_INVALID(fill(Block({10, 10}, {-2, 5}, {Outside::error, Outside::periodic})), "dimension 0 = -2");
  EXPECT_INVALID(fill(Block({10, 0}, {0, 0}, Outside::periodic)), "the global extent there is 0");
  EXPECT_INVALID(fill(Block(100, 0)), "the block's rank = 1, but it must be the destination's");
  EXPECT_EXHAUSTED(fill(Block({101, 1}, {0, 0}, Outside::untouched)), "rand_fill");
  EXPECT_INVALID(rand_fill(serial, g, Uniform<double>(), Kokkos::View<double**, Host>(nullptr, 4, 6),
                           Block({10, 10}, {-1, -1}, Outside::untouched)),
                 "not allocated");
  EXPECT_EQ(to_vector(view), std::vector<double>(24));
  EXPECT_EQ(g.generator(), near_end<Philox4x32>(53 * 100));

  // Only the global array need fit the stream, though this block is larger.
  g.reset(near_end<Philox4x32>(53 * 6));
  fill(Block({2, 3}, {-1, -1}, Outside::periodic));
  EXPECT_EQ(view(0, 0), rand_at(near_end<Philox4x32>(53), Uniform<double>(), 0));

  EXPECT_INVALID(Block({4, -1}, {0, 0}), "kybos::Block: global_extents[1] = -1, but it must not be negative");
  EXPECT_INVALID(Block({1LL << 32, 1LL << 32}, {0, 0}), "fewer than 2^64 elements");
  EXPECT_INVALID(Block({4, 4}, {0, ones}), "18446744073709551615, but it must fit a signed 64-bit integer");
  EXPECT_INVALID(Block({4, 4}, {0, 0, 0}), "the origin's length = 3");
  EXPECT_INVALID(Block({4, 4, 4}, {0, 0, 0}, {Outside::error, Outside::error}), "Outside values = 2");
  EXPECT_INVALID(Block(std::vector<int>(9), std::vector<int>(9)), "at most 8 dimensions");
}

}  // namespace
}  // namespace kybos::test
