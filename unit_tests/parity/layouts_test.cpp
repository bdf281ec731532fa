#include "sides.hpp"

namespace kybos::test::parity {
namespace {

template <class D>
void expect_matrices(const std::string& name, const D& distribution) {
  using T = typename D::result_type;
  for (const int64_t n : sizes({1, 3001}, {65536, 3'000'017})) {
    const auto side_length = static_cast<int64_t>(std::sqrt(n));
    for (const int64_t columns : {int64_t{3}, int64_t{33}, side_length, n / 2 + 1}) {
      const int64_t rows = n / columns + 1;
      expect_parity(name + " in " + std::to_string(columns) + " columns", n, [&](auto& side, auto& g) {
        const auto matrix = [&] { return side.template matrix<T, Kokkos::LayoutLeft>(rows, columns); };
        rand_fill(side.exec, g, distribution, matrix());
        rand_fill(side.exec, g, distribution,
                  Kokkos::subview(matrix(), std::pair<int64_t, int64_t>(1, rows), Kokkos::ALL));
        if constexpr (on_device || std::is_same_v<T, float>) {
          rand_fill(side.exec, g, distribution, matrix(),
                    Block({2 * rows, columns + 1}, {-1, -2}, {Outside::untouched, Outside::periodic}));
        }
      });
    }
  }
}

TEST(Parity, MatricesAndBlocks) {
  expect_matrices("uniform floats", Uniform<float>());
  if constexpr (on_device) expect_matrices("normal doubles", Normal<double>());
}

}  // namespace
}  // namespace kybos::test::parity
