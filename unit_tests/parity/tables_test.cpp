#include "fills.hpp"
#include "inputs.hpp"

namespace kybos::test::parity {
namespace {

TEST(Parity, WeightTable) {
  for (const int64_t n : sampling_sizes()) {
    const auto plain = weights(n);
    const auto logs = log_weights(n);
    expect_parity("tables", n, [&](auto& side, auto& g) {
      const WeightTable table(side.exec, side.input(plain));
      const WeightTable log_table(side.exec, LogWeights(side.input(logs)));
      rand_fill(side.exec, g, table, side.template output<int64_t>(n + 100, 1));
      rand_fill(side.exec, g, log_table, side.template output<int64_t>(n + 100));
      randsample_fill(side.exec, g, side.input(plain), table, side.template output<double>(n));
      Kokkos::fence();  // before the tables are freed
    });
  }
}

/// From each row that has a positive weight, a draw by its table and one by a WeightedPick.
template <class Tables, class Weights, class Offsets, class Out>
void draw_from_rows(const Tables& tables, const Weights& all, const Offsets& starts, const Out& out) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<typename Out::execution_space>(0, tables.rows()), KOKKOS_LAMBDA(int row) {
        if (!tables(row).is_drawable()) return;
        const auto own = Kokkos::subview(all, Kokkos::pair<int, int>(starts(row), starts(row + 1)));
        out(2 * row) = rand_at(Philox4x32(7), tables(row), row);
        out(2 * row + 1) = rand_at(Philox4x32(8), WeightedPick(own), row);
      });
  Kokkos::fence();
}

TEST(Parity, WeightTablesAndWeightedPicks) {
  for (const int64_t n : sizes({1, 3001}, {1'000'003})) {
    const auto plain = weights(n);
    for (const auto& rows : {offsets(n, 7), offsets(n, 3000)}) {
      expect_parity("rows of weights", n, [&](auto& side, auto& /*g*/) {
        const auto all = side.input(plain);
        const auto starts = side.input(rows);
        const WeightTables tables(side.exec, all, starts);
        draw_from_rows(tables, all, starts, side.template output<int64_t>(2 * tables.rows()));
      });
    }
  }
}

TEST(Parity, FewWeightsAndPicks) {
  expect_fills("categorical", Categorical({0.2, 1.5, 0.0, 0.01}));
  Tested tested;
  Reference reference;
  expect_fills("pick from a View", Pick(tested.input(reals(1001))), Pick(reference.input(reals(1001))));
}

template <class T>
void expect_pieces(const std::string& type) {
  for (const int64_t n : sizes({1, 2305}, {(1 << 20) + 1})) {
    const auto steps = reals(n + 1);
    const auto heights = weights(n + 1);
    std::vector<T> edges{-3};
    for (int64_t i = 0; i < n; ++i) edges.push_back(edges.back() + static_cast<T>(steps[i]));
    expect_parity("pieces of " + type, n, [&](auto& side, auto& g) {
      const PiecewiseConstant constant(side.exec, side.input(edges),
                                       side.input(std::vector(heights.begin(), heights.end() - 1)));
      const PiecewiseLinear linear(side.exec, side.input(edges), side.input(heights));
      rand_fill(side.exec, g, constant, side.template output<T>(n + 100));
      rand_fill(side.exec, g, linear, side.template output<T>(n + 100, 1));
      Kokkos::fence();
    });
  }
}

TEST(Parity, Piecewise) {
  expect_pieces<double>("doubles");
  if constexpr (on_device) expect_pieces<float>("floats");
}

}  // namespace
}  // namespace kybos::test::parity
