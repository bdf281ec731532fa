#include "inputs.hpp"

namespace kybos::test::parity {
namespace {

TEST(Parity, PermutationsAndCycles) {
  Workspace workspace;  // what it holds from other sizes must not matter
  for (const int64_t n : sampling_sizes()) {
    expect_parity("permutations", n, [&](auto& side, auto& g) {
      randperm_fill(side.exec, g, side.template output<int>(n, n % 2));
      randcycle_fill(side.exec, g, side.template output<int>(n));
    });
    expect_parity("a permutation with a Workspace", n, [&](auto& side, auto& g) {
      constexpr bool tested = std::is_same_v<decltype(side), Tested&>;
      randperm_fill(side.exec, g, side.template output<int>(n), tested ? Scratch(workspace) : Scratch());
    });
  }
}

TEST(Parity, LazyPermutations) {
  for (const int64_t n : sampling_sizes()) {
    expect_parity("lazy permutations", n, [&](auto& side, auto& g) {
      const Permutation p = permutation_next(g, n);
      permutation_fill(side.exec, p, side.template output<int64_t>(n, n % 2));
      permutation_fill(side.exec, p.inverse(), side.template output<int64_t>(n));
      permutation_fill(side.exec, permutation_next(g, n << 38), side.template output<int64_t>(n), 5);
    });
  }
}

TEST(Parity, Shuffles) {
  for (const int64_t n : sampling_sizes()) {
    const auto values = reals(n);
    const auto triples = reals(3 * n);
    expect_parity("shuffles", n, [&](auto& side, auto& g) {
      shuffle_inplace(side.exec, g, side.input(values));
      shuffle_rows_inplace(side.exec, g, side.input(values),
                           side.template matrix<double, Kokkos::LayoutLeft>(n, 3, triples));
      if constexpr (on_device) {
        shuffle_inplace(side.exec, g, side.template matrix<double, Kokkos::LayoutLeft>(n, 3, triples));
        shuffle_rows_inplace(side.exec, g, side.template matrix<double, Kokkos::LayoutRight>(n, 3, triples));
      }
    });
  }
}

}  // namespace
}  // namespace kybos::test::parity
