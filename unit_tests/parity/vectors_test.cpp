#include "fills.hpp"
#include "inputs.hpp"

namespace kybos::test::parity {
namespace {

template <class T>
void expect_real_vectors(const std::string& type) {
  using Normals = MultivariateNormal<T, 3>;
  expect_fills("normal vectors of " + type, Normals({1, 0, -2}, {{3, 1, -1}, {1, 2, 0}, {-1, 0, 5}}));
  expect_fills("singular normal vectors of " + type, Normals({}, {{1, 2, 0}, {2, 4, 0}, {0, 0, 3}}));
  expect_fills("Dirichlet of " + type, Dirichlet<T, 4>({T(0.3), 1, T(9.1), T(1e-3)}));
}

TEST(Parity, Vectors) {
  expect_real_vectors<double>("doubles");
  if constexpr (on_device) expect_real_vectors<float>("floats");
  expect_fills("multinomial", Multinomial<4>(60, {0.3, 0.1, 2.0, 0.7}));
}

/// make(side) draws `columns` values of type T.
template <class T, class Layout, class Make>
void expect_rows(const std::string& name, int64_t columns, const Make& make) {
  for (const int64_t n : sizes({1, 301}, {1030, 100'003})) {
    expect_parity(name, n, [&](auto& side, auto& g) {
      const auto distribution = make(side);
      rand_fill(side.exec, g, distribution, side.template matrix<T, Layout>(n, columns));
      Kokkos::fence();  // before the parameters are freed
    });
  }
}

TEST(Parity, VectorsAsRows) {
  using Kokkos::LayoutLeft;
  using Kokkos::LayoutRight;
  constexpr int n = 7;
  std::vector<double> covariance(n * n, 0.25);
  for (int i = 0; i < n; ++i) covariance[i * n + i] = 1 + i;
  const std::vector<double> shares{0.3, 1, 0.5, 9.1, 1e-3, 2, 40};

  expect_rows<float, LayoutLeft>("directions", 3, [](auto& /*side*/) { return Direction<float, 3>(); });
  expect_rows<double, LayoutLeft>("dynamic normal vectors", n, [&](auto& side) {
    return DynamicMultivariateNormal(side.exec, side.input(shares),
                                     side.template matrix<double, LayoutRight>(n, n, covariance));
  });
  expect_rows<double, LayoutRight>(
      "dynamic Dirichlet", n, [&](auto& side) { return DynamicDirichlet(side.exec, side.input(shares)); });
  expect_rows<int64_t, LayoutLeft>("dynamic multinomial", n, [&](auto& side) {
    return DynamicMultinomial(side.exec, 1000, side.input(shares));
  });
}

}  // namespace
}  // namespace kybos::test::parity
