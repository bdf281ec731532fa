#include <Kokkos_DynRankView.hpp>
#include <Kokkos_OffsetView.hpp>

#include <deque>
#include <list>
#include <numeric>
#include <span>

#include "routes.hpp"

namespace kybos::test {
namespace {

/// Random extents, with strides in a random order and with random gaps.
Kokkos::LayoutStride random_layout(std::mt19937& random) {
  std::array<std::size_t, 4> order{0, 1, 2, 3};
  if (random() % 3 == 0) std::shuffle(order.begin(), order.end(), random);
  if (random() % 2 == 0) std::reverse(order.begin(), order.end());
  Kokkos::LayoutStride layout;
  do {
    for (const std::size_t r : order)
      layout.dimension[r] =
          std::array<std::size_t, 6>{1, 1, 1, 2 + random() % 3, 5 + random() % 40, 50 + random() % 3000}.at(
              random() % 6);
  } while (layout.dimension[0] * layout.dimension[1] * layout.dimension[2] * layout.dimension[3] > 60000);
  std::size_t stride = random() % 3 == 0 ? 1 + random() % 9 : 1;
  for (const std::size_t r : order) {
    layout.stride[r] = stride;
    stride = stride * layout.dimension[r] + (random() % 4 == 0 && layout.dimension[r] > 1 ? random() % 5 : 0);
  }
  return layout;
}

template <class D>
void expect_logical_order(const D& distribution, int trials) {
  using T = typename D::result_type;
  std::mt19937 random(12);
  for (int trial = 0; trial < trials; ++trial) {
    const Kokkos::LayoutStride layout = random_layout(random);
    const auto& [n0, n1, n2, n3] =
        std::array{layout.dimension[0], layout.dimension[1], layout.dimension[2], layout.dimension[3]};
    SCOPED_TRACE(testing::Message() << "trial " << trial << ": " << n0 << " x " << n1 << " x " << n2 << " x "
                                    << n3);
    const Philox4x32 rng(trial, Position(random() % 128));
    const std::vector<T> draws = filled(rng, distribution, static_cast<int64_t>(n0 * n1 * n2 * n3));
    std::vector<T> expected(64);
    for (std::size_t i = 0; i < draws.size(); ++i) {
      const std::size_t at = i / n3 / n2 / n1 * layout.stride[0] + i / n3 / n2 % n1 * layout.stride[1] +
                             i / n3 % n2 * layout.stride[2] + i % n3 * layout.stride[3];
      expected.resize(std::max(expected.size(), at + 64));
      expected[at] = draws[i];
    }
    const auto expect_route = [&](const auto& route) {
      const Array<T> memory("memory", expected.size());
      static_cast<void>(route(Kokkos::View<T****, Kokkos::LayoutStride, Exec>(memory.data(), layout)));
      ASSERT_TRUE(same_bits(to_vector(memory), expected));
    };
    for_each_instruction_set(
        [&] { expect_route([&](const auto& view) { return rand_fill(rng, distribution, view); }); });
    expect_route([&](const auto& view) { return fill_by_team(rng, distribution, view); });
    expect_route([&](const auto& view) { fill_in_runs(rng, distribution, view); });
  }
}

/// A user's distribution with a result of any size.
template <int N>
struct Bytes {
  using result_type = Words<std::uint8_t, N>;
  KOKKOS_FUNCTION static int bits() { return 8 * N; }

  template <class Source>
  KOKKOS_FUNCTION result_type sample(Source& source) const {
    result_type bytes{};
    for (auto& byte : bytes) byte = source(Bits<std::uint8_t>());
    return bytes;
  }
};

TEST(Layouts, AnyStridesGiveTheLogicalOrder) {
  expect_logical_order(Uniform<float>(), 400);
  expect_logical_order(Uniform<double>(), 400);
  expect_logical_order(Bits<std::uint8_t>(), 100);
  expect_logical_order(Bits<std::uint16_t>(), 100);
  expect_logical_order(Bits<uint128_t>(), 50);
  expect_logical_order(Bytes<24>(), 40);
  expect_logical_order(Bytes<70>(), 5);
}

template <class V>
auto filled_mirror(const V& view) {
  EXPECT_EQ(rand_fill(Philox4x32(1), Bits<int>(), view).position(), Position(32 * view.size()));
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

TEST(Layouts, EveryKindOfViewIsTaken) {
  const std::vector<int> draws = chained(Philox4x32(1), Bits<int>(), 384);
  EXPECT_EQ(filled_mirror(Kokkos::View<int, Exec>("scalar"))(), draws[0]);
  EXPECT_EQ(filled_mirror(Kokkos::View<int* [3], Kokkos::LayoutLeft, Exec>("left", 50))(20, 1), draws[61]);
  EXPECT_EQ(filled_mirror(Kokkos::View<int********, Kokkos::LayoutLeft, Exec>("eight", 2, 2, 2, 2, 2, 2, 2,
                                                                              3))(1, 0, 0, 0, 0, 0, 1, 2),
            draws[197]);
  EXPECT_EQ(filled_mirror(Kokkos::DynRankView<int, Kokkos::LayoutLeft, Exec>("dynamic", 4, 5, 6))(1, 2, 3),
            draws[45]);

  const Kokkos::View<int**, Kokkos::LayoutRight, Exec> padded(
      Kokkos::view_alloc("padded", Kokkos::AllowPadding), 3, 101);
  const Array<int> row("row", 101);
  static_cast<void>(rand_fill(Philox4x32(1), Bits<int>(), padded));
  Kokkos::deep_copy(row, Kokkos::subview(padded, 2, Kokkos::ALL));
  EXPECT_EQ(to_vector(row)[7], draws[209]);

  const Kokkos::Experimental::OffsetView<int**, Kokkos::LayoutLeft, Exec> offset(
      "offset", std::pair<int64_t, int64_t>(-2, 2), std::pair<int64_t, int64_t>(10, 13));
  static_cast<void>(rand_fill(Philox4x32(1), Bits<int>(), offset));
  EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), offset.view())(1, 2), draws[6]);
}

TEST(Layouts, AnEmptyViewConsumesNothing) {
  const auto rng = near_end<Philox4x32>(0);
  EXPECT_EQ(rand_fill(rng, Bits<int>(), Array<int>()), rng);
  EXPECT_EQ(rand_fill(rng, Bits<int>(), Kokkos::View<int***, Kokkos::LayoutLeft, Exec>("empty", 4, 0, 5)),
            rng);
  EXPECT_EQ(rand_next(rng, Bits<int>(), 7, 0).rng, rng);
}

TEST(Layouts, TheCallingThreadFillsContainers) {
  constexpr int n = 100;
  const Philox4x32 rng(2, Position{1});
  const auto expect_filled = [&](const auto& distribution, auto&& container) {
    EXPECT_EQ(rand_fill(serial, rng, distribution, container), rand_skip(rng, distribution, n));
    EXPECT_TRUE(
        std::equal(std::begin(container), std::end(container), chained(rng, distribution, n).begin()));
  };
  double array[n] = {};
  expect_filled(Normal<double>(), array);
  expect_filled(Uniform<double>(), std::span(array));
  expect_filled(Normal<double>(), std::array<double, n>());
  expect_filled(Normal<std::complex<float>>(), std::vector<std::complex<float>>(n));
  expect_filled(Normal<double>(), std::deque<double>(n));
  expect_filled(Normal<double>(), std::list<double>(n));
  expect_filled(Bits<bool>(), std::vector<bool>(n));
  expect_filled(Pick("ACGT"), std::string(n, ' '));
}

TEST(Layouts, TheAllocatingFormCountsByRows) {
  const std::vector<float> draws = chained(Philox4x32(3), Uniform<float>(), 24);
  const auto [matrix, after] = rand_next(Exec(), Philox4x32(3), Uniform<float>(), 4, std::size_t{6});
  static_assert(std::is_same_v<std::remove_const_t<decltype(matrix)>, Kokkos::View<float**, Exec>>);
  EXPECT_EQ(after.position(), Position{24 * 24});
  EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), matrix)(3, 1), draws[19]);
  EXPECT_EQ(rand_next(serial, Philox4x32(3), Uniform<float>(), 2, 3, 4).value(1, 1, 3), draws[19]);
}

}  // namespace
}  // namespace kybos::test
