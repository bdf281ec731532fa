#include "fills.hpp"
#include "inputs.hpp"

namespace kybos::test::parity {
namespace {

std::vector<int64_t> segmented_sizes() {
  return sizes({1, 37, 2304, 5001}, {2305, 65537, 1 << 20, (1 << 20) + 1, 3'000'017});
}

TEST(Parity, SegmentedShuffles) {
  for (const int64_t n : segmented_sizes()) {
    const auto values = reals(n);
    for (const auto& segments : segmentations(n)) {
      expect_parity(segments.first, n, [&](auto& side, auto& g) {
        const auto starts = side.input(segments.second);
        segmented_randperm_fill(side.exec, g, starts, side.template output<int>(n));
        segmented_shuffle_inplace(side.exec, g, starts, side.input(values));
      });
    }
  }
}

TEST(Parity, KeyedShuffles) {
  for (const int64_t n : segmented_sizes()) {
    const auto values = reals(n);
    const auto numbers = ids(n);
    for (const auto& segments : segmentations(n)) {
      expect_parity(segments.first, n, [&](auto& side, auto& g) {
        const auto starts = side.input(segments.second);
        keyed_randperm_fill(side.exec, g.streams(), starts, side.input(numbers),
                            side.template output<int>(n));
        keyed_shuffle_inplace(side.exec, g.streams(), starts, side.input(numbers), side.input(values));
      });
    }
  }
}

TEST(Parity, KeyedFills) {
  for (const int64_t n : fill_sizes()) {
    expect_parity("a keyed fill", n, [&](auto& side, auto& g) {
      keyed_rand_fill(side.exec, g.streams(), side.input(ids(n)), Normal<double>(),
                      side.template matrix<double, Kokkos::LayoutLeft>(n, 3));
    });
  }
}

}  // namespace
}  // namespace kybos::test::parity
