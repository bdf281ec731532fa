// The device's fills, against the calling thread's.
#include "greedy.hpp"
#include "support.hpp"

namespace kybos::test {
namespace {

template <class G, class D>
std::vector<typename D::result_type> by_one_thread(const G& rng, const D& distribution, int64_t n) {
  const Kokkos::View<typename D::result_type*, Host> values("values", n);
  static_cast<void>(rand_fill(serial, rng, distribution, values));
  return to_vector(values);
}

/// Fills n elements from `lead` on, in an array whose other elements must stay as they are.
template <class G, class D>
void expect_stretch(const G& rng, const D& distribution, int64_t n, int64_t lead) {
  auto expected = by_one_thread(rng, distribution, n);
  expected.insert(expected.begin(), lead, {});
  expected.insert(expected.end(), 17, {});
  const Array<typename D::result_type> whole("whole", expected.size());
  static_cast<void>(rand_fill(Exec(), rng, distribution, Kokkos::subview(whole, std::pair(lead, lead + n))));
  ASSERT_TRUE(same_bits(to_vector(whole), expected)) << n << " from " << lead;
}

template <class D>
void expect_any_stretch(const D& distribution) {
  for (int64_t lead = 0; lead <= 16; ++lead) {
    for (const int64_t n : {int64_t{1}, 16 - lead, 17 + lead, 3000 * lead + 5})
      expect_stretch(Philox4x32(n, Position(lead * 23)), distribution, n, lead);
  }
}

TEST(TileFill, StartsAndEndsAnywhereInAPack) {
  expect_any_stretch(Bits<bool>());
  expect_any_stretch(Bits<std::uint16_t>());
  expect_any_stretch(Uniform<float>());
  expect_any_stretch(Uniform<double>());
  expect_any_stretch(Range<int>(1, 6));
  expect_any_stretch(Bits<uint128_t>());
}

TEST(TileFill, GivesEachDrawItsOwnPrivateStream) {
  expect_stretch(Philox4x32(1, Position(5)), Normal<float>(), 300000, 3);
  for (const int bits : {1, 31, 37, 64, 200, 511, 512, 1001})
    expect_stretch(Philox4x32(2, Position(bits)), Greedy{bits, 1 + bits / 29, 29 + bits % 36}, 5000, 1);
}

TEST(TileFill, TakesBlocksOfAnySize) {
  expect_stretch(Philox2x32(1, Position(63)), Uniform<float>(), 20000, 2);
  expect_stretch(Threefry4x64(1, Position(255)), Uniform<float>(), 20000, 2);
  expect_stretch(ChaCha8(1, Position(511)), Uniform<float>(), 20000, 2);
}

TEST(TileFill, CrossesBlock2To32AndEndsAtTheEndOfTheStream) {
  expect_stretch(Philox4x32(1, Position((uint64_t{128} << 32) - 70001)), Uniform<double>(), 9000, 0);
  expect_stretch(near_end<Philox4x32>(53 * 9000), Uniform<double>(), 9000, 1);
}

using Extents = std::array<int64_t, 3>;

struct Placed {
  Extents extents, strides;
  int64_t lead;

  int64_t size() const { return extents[0] * extents[1] * extents[2]; }
  Extents cell(int64_t i) const {
    return {i / extents[2] / extents[1], i / extents[2] % extents[1], i % extents[2]};
  }
  int64_t at(const Extents& c) const {
    return lead + c[0] * strides[0] + c[1] * strides[1] + c[2] * strides[2];
  }
  int64_t span() const { return at(cell(size() - 1)) + 20; }

  template <class T>
  auto view_of(const Array<T>& memory) const {
    return Kokkos::View<T***, Kokkos::LayoutStride, Exec>(
        memory.data() + lead,
        Kokkos::LayoutStride(extents[0], strides[0], extents[1], strides[1], extents[2], strides[2]));
  }
};

/// Mostly LayoutLeft or LayoutRight, with or without padding.
Placed randomly_placed(std::mt19937& random) {
  const auto one_of = [&](std::initializer_list<int64_t> values) {
    return values.begin()[random() % values.size()];
  };
  const auto below = [&](unsigned n) { return static_cast<int64_t>(random() % n); };
  Placed placed{};
  do {
    for (int64_t& n : placed.extents)
      n = one_of({1, 2 + below(4), 16 * (1 + below(5)), 20 + below(200), below(9000)});
  } while (placed.size() == 0 || placed.size() > 40000);
  std::array<std::size_t, 3> order{0, 1, 2};
  if (below(3) == 0) std::reverse(order.begin(), order.end());
  if (below(6) == 0) std::shuffle(order.begin(), order.end(), random);
  int64_t stride = one_of({1, 1, 1, 1, 3});
  for (const std::size_t r : order) {
    placed.strides[r] = stride;
    stride = stride * placed.extents[r] + one_of({0, 0, 0, below(9)});
  }
  placed.lead = one_of({0, below(16)});
  return placed;
}

template <class G, class D>
void expect_any_layout(const D& distribution, int trials) {
  using T = typename D::result_type;
  std::mt19937 random(6);
  for (int trial = 0; trial < trials; ++trial) {
    const Placed placed = randomly_placed(random);
    const G rng(trial, Position(random() % 512));
    const std::vector<T> draws = by_one_thread(rng, distribution, placed.size());
    std::vector<T> expected(placed.span());
    for (int64_t i = 0; i < placed.size(); ++i) expected[placed.at(placed.cell(i))] = draws[i];
    const Array<T> memory("memory", expected.size());
    static_cast<void>(rand_fill(Exec(), rng, distribution, placed.view_of(memory)));
    ASSERT_TRUE(same_bits(to_vector(memory), expected)) << "trial " << trial;
  }
}

TEST(TileFill, GivesAnyLayoutTheLogicalOrder) {
  expect_any_layout<Philox4x32>(Uniform<float>(), 150);
  expect_any_layout<Philox4x32>(Bits<std::uint8_t>(), 40);
  expect_any_layout<ChaCha8>(Greedy{300, 6, 60}, 15);
}

TEST(TileFill, GivesABlockItsDrawsOfTheGlobalArray) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 120; ++trial) {
    const Placed placed = randomly_placed(random);
    Extents global{}, origin{};
    for (std::size_t r = 0; r < 3; ++r) {
      const int64_t n = placed.extents[r];
      global[r] =
          std::array<int64_t, 4>{n, n, n + 1 + static_cast<int64_t>(random() % 9), 1 + n / 3}[random() % 4];
      origin[r] = random() % 2 == 0 ? 0 : static_cast<int64_t>(random() % 20) - 10;
    }
    const Philox4x32 rng(trial, Position(trial));
    const auto draws = by_one_thread(rng, Normal<float>(), global[0] * global[1] * global[2]);
    std::vector<float> expected(placed.span());
    for (int64_t i = 0; i < placed.size(); ++i) {
      const Extents cell = placed.cell(i);
      int64_t index = 0;
      for (std::size_t r = 0; r < 3; ++r)
        index = index * global[r] + (origin[r] + cell[r] + 10 * global[r]) % global[r];
      expected[placed.at(cell)] = draws[index];
    }
    const Array<float> memory("memory", expected.size());
    static_cast<void>(rand_fill(Exec(), rng, Normal<float>(), placed.view_of(memory),
                                Block(global, origin, Outside::periodic)));
    ASSERT_TRUE(same_bits(to_vector(memory), expected)) << "trial " << trial;
  }
}

TEST(TileFill, WritesVectorsToRows) {
  const Philox4x32 rng(8, Position(9));
  const auto vectors = by_one_thread(rng, Direction<double, 3>(), 5000);
  const Kokkos::View<double* [3], Kokkos::LayoutLeft, Exec> rows("rows", 5000);
  static_cast<void>(rand_fill(Exec(), rng, Direction<double, 3>(), rows));
  std::vector<double> expected;
  for (int j = 0; j < 3; ++j) {
    for (const auto& vector : vectors) expected.push_back(vector[j]);
  }
  EXPECT_TRUE(same_bits(to_vector(rows), expected));
}

}  // namespace
}  // namespace kybos::test
