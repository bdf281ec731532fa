#include <kybos/distribution/dirichlet.hpp>
#include <kybos/distribution/multinomial.hpp>
#include <kybos/distribution/multivariate_normal.hpp>
#include <kybos/sampling/categorical.hpp>
#include <kybos/sampling/dynamic_multinomial.hpp>
#include <kybos/sampling/dynamic_multivariate_normal.hpp>
#include <kybos/sampling/piecewise.hpp>

#include "vectors/draws.hpp"

namespace kybos::test {
namespace {

/// Each thread makes distributions of its own, and uses some that it has captured.
struct UsesAll {
  Streams<Philox4x32> streams;
  PiecewiseConstant<> table;
  DynamicMultivariateNormal<> normals;
  DynamicMultinomial<> counts;
  Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::DefaultExecutionSpace> out;

  KOKKOS_FUNCTION void operator()(int i) const {
    auto r = streams(i);
    const double x = i % 2;
    const Categorical pick({1, 6 * x, 1});
    const MultivariateNormal pair({x, x}, {{1, x}, {x, 1}});
    const Dirichlet shares({0.5, 1, 2 + x});
    const Multinomial split(30 + i % 2, {1, x, 2});
    const auto z = r(pair);
    double w[2];
    int64_t k[2];
    rand_fill(serial, r, normals, w);
    rand_fill(serial, r, counts, k);
    const double values[] = {r(pick) == 1 ? 1.0 : 0.0,
                             z[0] * z[1],
                             r(shares)[2],
                             static_cast<double>(r(split)[1]),
                             table.cdf(r(table)),
                             normals.logpdf(w),
                             counts.pmf(k),
                             table.pdf(table.quantile(pick.cdf(pick.quantile(0.1))))};
    for (int j = 0; j < 8; ++j) out(i, j) = values[j];
  }
};

TEST(VectorsInKernel, HaveTheirMeans) {
  constexpr int n = 20000;
  const auto four = to_array(Doubles{4, 0, 0, 4});
  const UsesAll work{streams_next(Philox4x32(3)).value,
                     {to_array(Doubles{0, 1, 3}), to_array(Doubles{2, 1})},
                     {to_array(Doubles{1, 2}), Kokkos::View<double**, Exec>(four.data(), 2, 2)},
                     {1, to_array(Doubles{1, 3})},
                     decltype(UsesAll::out)("out", n, 8)};
  Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(0, n), work);
  const HostRows<double> rows = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), work.out);
  const double means[] = {0.375, 1,    (4.0 / 7 + 2.0 / 3) / 2, 31.0 / 8, 0.5, -std::log(8 * M_PI) - 1,
                          0.625, 0.375};
  for (int j = 0; j < 8; ++j) expect_mean(of_rows(rows, [j](const double* x) { return x[j]; }), means[j]);
}

}  // namespace
}  // namespace kybos::test
