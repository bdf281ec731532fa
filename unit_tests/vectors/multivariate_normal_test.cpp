#include <kybos/distribution/multivariate_normal.hpp>
#include <kybos/sampling/dynamic_multivariate_normal.hpp>

#include "vectors/draws.hpp"

namespace kybos::test {
namespace {

using Normal3 = MultivariateNormal<double, 3>;

Normal3 three_normals() { return {{1, -2, 0.5}, {{4, 1.2, -0.6}, {1.2, 1, 0.3}, {-0.6, 0.3, 2.25}}}; }

/// Standard normals, the rows times scales from 2^-range to 2^range.
template <class T>
HostRows<T> random_matrix(int rows, int columns, int range, int seed) {
  const HostRows<T> matrix("matrix", rows, columns);
  StatefulRNG g(Philox4x32{seed});
  for (int i = 0; i < rows; ++i) {
    const double scale = std::exp2(range * (2 * g(Uniform<double>()) - 1));
    for (int j = 0; j < columns; ++j) matrix(i, j) = static_cast<T>(scale * g(Normal<double>()));
  }
  return matrix;
}

template <class T>
HostRows<T> times_transpose(const HostRows<T>& a) {
  const HostRows<T> c("covariance", a.extent(0), a.extent(0));
  for (std::size_t i = 0; i < c.size(); ++i) {
    for (std::size_t k = 0; k < a.extent(1); ++k)
      c.data()[i] += a(i / a.extent(0), k) * a(i % a.extent(0), k);
  }
  return c;
}

TEST(MultivariateNormal, HasScipysFactorAndDensity) {
  const Normal3 law = three_normals();
  const double factor[3][3] = {{2, 0, 0}, {0.6, 0.8, 0}, {-0.3, 0.6, 1.3416407864998738}};
  for (int i = 0; i < 9; ++i) EXPECT_NEAR(law.factor(i / 3, i % 3), factor[i / 3][i % 3], 5e-16);
  EXPECT_NEAR(law.logpdf({0.5, -1, 3}), -5.2633340890885885, 1e-14);
  EXPECT_NEAR(law.pdf({0.5, -1, 3}), std::exp(-5.2633340890885885), 1e-16);
  EXPECT_NEAR(law.logpdf({100, 50, -70}), -3072.192587561313, 1e-11);
  EXPECT_EQ(law.logpdf({infinity, 0, -infinity}), -infinity);
  EXPECT_EQ(law.pdf({1e308, 0, -1e308}), 0);
  EXPECT_TRUE(std::isnan(law.pdf({infinity, 0, NAN})));

  // A triangular factor is used as it is.
  const Normal3 given = Normal3::from_factor({1, -2, 0.5}, factor);
  for (int i = 0; i < 9; ++i) EXPECT_EQ(given.factor(i / 3, i % 3), factor[i / 3][i % 3]);
}

TEST(MultivariateNormal, DrawsAreTheFactorTimesNormals) {
  const Normal3 law = three_normals();
  const auto draws = host_draws(law, 50000);
  const Doubles z = host_draws(Normal<double>(), 150000);
  Doubles distances;
  Doubles products;
  for (std::size_t i = 0; i < draws.size(); ++i) {
    const auto x = draws[i];
    ASSERT_NEAR(x[1], -2 + 0.6 * z[3 * i] + 0.8 * z[3 * i + 1], 1e-14);
    distances.push_back(2 * (law.logpdf(law.mean()) - law.logpdf(x)));
    products.push_back((x[0] - 1) * (x[2] - 0.5));
  }
  expect_mean(products, -0.6);
  const auto chi_squared_3 = [](double q) {
    return std::erf(std::sqrt(q / 2)) - std::sqrt(2 * q / M_PI) * std::exp(-q / 2);
  };
  EXPECT_LT(kolmogorov(distances, chi_squared_3), 2.8);

  const MultivariateNormal widest({1.7e308, -1.7e308}, {{1.7e308, 0}, {0, 1.7e308}});
  for (const uint64_t bits : {uint64_t{0}, ones}) {
    EXPECT_TRUE(std::isfinite(from_bits(widest, bits)[0]) && std::isfinite(from_bits(widest, bits)[1]));
  }
}

TEST(MultivariateNormal, ASingularOneStaysInItsPlane) {
  const Normal3 twins({0, 5, 0}, {{2, 0, 2}, {0, 0, 0}, {2, 0, 2}});
  for (const auto& x : host_draws(twins, 100)) ASSERT_TRUE(x[0] == x[2] && x[0] != 0 && x[1] == 5);
  EXPECT_EQ(twins.pdf({1, 5, 1}), infinity);
  EXPECT_EQ(twins.pdf({1, 5, 1.000001}), 0);
  EXPECT_EQ(twins.pdf({1, 5.000001, 1}), 0);

  // The deviations from a mean, whose covariances are rounded.
  const double third = 1.0 / 3;
  const Normal3 centred(
      {0, 0, 0}, {{1 - third, -third, -third}, {-third, 1 - third, -third}, {-third, -third, 1 - third}});
  for (const auto& x : host_draws(centred, 100)) {
    ASSERT_NEAR(x[0] + x[1] + x[2], 0, 1e-14);
    ASSERT_EQ(centred.pdf(x), infinity);
  }
}

template <class T>
void expect_factors_give_covariances(int range, double tolerance) {
  for (int seed = 0; seed < 300; ++seed) {
    const int n = 1 + seed % 23;
    const int columns = 1 + seed % 29;
    const auto a = random_matrix<T>(n, columns, range, seed);
    const auto c = times_transpose(a);
    const std::vector<T> mean(a.extent(0));
    using Law = DynamicMultivariateNormal<T, Kokkos::HostSpace>;
    for (const Law& law : {Law(serial, view_of(mean), c), Law::from_factor(serial, view_of(mean), a)}) {
      const auto l = [&](int i, int j) { return law.factor(i, j); };
      int rank = 0;
      for (int i = 0; i < n; ++i) {
        rank += l(i, i) > 0 ? 1 : 0;
        for (int j = 0; j < n; ++j) {
          double sum = 0;
          for (int k = 0; k < n; ++k) sum += double{l(i, k)} * double{l(j, k)};
          ASSERT_NEAR(sum, c(i, j), tolerance * std::sqrt(double{c(i, i)}) * std::sqrt(double{c(j, j)}))
              << seed;
          ASSERT_TRUE(j <= i || l(i, j) == 0);
        }
      }
      if (sizeof(T) == 8) {
        ASSERT_EQ(rank, std::min(n, columns)) << seed;
      }
    }
  }
}

TEST(MultivariateNormal, FactorsOfAnyRankAndScaleGiveTheCovariance) {
  expect_factors_give_covariances<double>(480, 1e-13);
  expect_factors_give_covariances<float>(50, 5e-5);
  const MultivariateNormal tiny({0, 0}, {{0x4p-1074, 0x2p-1074}, {0x2p-1074, 0x2p-1074}});
  EXPECT_EQ(tiny.factor(1, 1), 0x1p-537);
  const MultivariateNormal close({0.0, 0.0}, {{1, 1}, {1, 1 + 0x1p-40}});
  EXPECT_NEAR(close.factor(1, 1), 0x1p-20, 0x1p-30);
}

TEST(MultivariateNormal, TakesASmoothFieldWhoseRankIsLostInRounding) {
  constexpr int n = 120;
  const HostRows<double> c("covariance", n, n);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) c(i, j) = std::exp(-std::pow((i - j) / 15.0, 2));
  }
  const Doubles mean(n);
  const DynamicMultivariateNormal law(serial, view_of(mean), c);
  const HostRows<double> l("factor", n, n);
  for (int i = 0; i < n * n; ++i) l.data()[i] = law.factor(i / n, i % n);
  const auto product = times_transpose(l);
  for (int i = 0; i < n * n; ++i) ASSERT_NEAR(product.data()[i], c.data()[i], 2e-12) << i;
}

TEST(MultivariateNormal, KeepsASmallVarianceInFloat) {
  constexpr int n = 200;
  const HostRows<float> c("covariance", n, n);
  for (int i = 0; i < n * n; ++i) c.data()[i] = i / n == i % n ? 1 : 0.9999F;
  const std::vector<float> mean(n);
  const DynamicMultivariateNormal law(serial, view_of(mean), c);
  double variance = 0;
  for (int j = 0; j < n; ++j) variance += std::pow(law.factor(n - 1, j) - law.factor(n - 2, j), 2);
  EXPECT_NEAR(variance, 2e-4, 2e-6);
  EXPECT_TRUE(std::isfinite(law.logpdf(mean)));
}

template <class Law>
constexpr int short_lists_taken = requires { Law({5, 5}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}); } +
                                  requires { Law({5, 5, 5}, {{1, 0}, {0, 1}}); } + requires {
                                    Law::from_factor({5, 5}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
                                  } + requires { Law::from_factor({5, 5, 5}, {{1, 0}, {0, 1}}); };
static_assert(short_lists_taken<Normal3> == 0);

TEST(MultivariateNormal, RefusesWhatIsNoCovarianceAtAnyScale) {
  for (const double s : {1e-150, 1.0, 1e150}) {
    const auto with = [s](double r, double other) {
      return Normal3({0, 0, 0}, {{s * s, r * s, r}, {other * s, 1, r / s}, {r, r / s, 1 / s / s}});
    };
    EXPECT_INVALID(with(-0.500001, -0.500001),
                   "kybos::MultivariateNormal: the covariance is not positive semi-definite");
    EXPECT_INVALID(with(1.000001, 1.000001), "not positive semi-definite");
    EXPECT_INVALID(with(0.5, 0.500001), "but the matrix must be symmetric");
    EXPECT_NO_THROW(with(-0.5 - 1e-13, -0.5));
  }
  EXPECT_INVALID(Normal3({}, {{0, 1e-300, 0}, {1e-300, 1e300, 0}, {0, 0, 1}}), "not positive semi-definite");
  EXPECT_INVALID(Normal3({}, {{1e-300, 1e300, 0}, {1e300, 1e-300, 0}, {0, 0, 1}}),
                 "not positive semi-definite");
  EXPECT_INVALID(Normal3({}, {{1, 0, 0}, {0, -1e-300, 0}, {0, 0, 1}}),
                 "covariance[1][1] = -1e-300, but a variance must not be negative");
  EXPECT_INVALID(Normal3({}, {{1, 0, NAN}, {0, 1, 0}, {0, 0, 1}}),
                 "covariance[0][2] = nan, but it must be finite");
  EXPECT_INVALID(Normal3({0, infinity, 0}, {}), "mean[1] = inf, but it must be finite");
  EXPECT_INVALID(Normal3::from_factor({}, {{1}, {0, 1e200}}), "factor[1][1] = 1e+200, but it and its square");
  EXPECT_INVALID(three_normals().pdf(Doubles(2)), "the length of x = 2, but it must be the dimension");
  EXPECT_INVALID(three_normals().factor(3, 0), "row = 3");

  const Doubles mean(3);
  EXPECT_INVALID(DynamicMultivariateNormal(serial, view_of(mean), random_matrix<double>(3, 2, 0, 1)),
                 "kybos::DynamicMultivariateNormal: the number of columns = 2, but it must be the dimension");
  EXPECT_INVALID(DynamicMultivariateNormal(serial, view_of(mean), random_matrix<double>(3, 3, 0, 1)),
                 "covariance[");
}

template <class T>
void expect_normal_kernels_agree() {
  for (const int n : {1, 2, 3, 4, 5, 8, 9, 16, 17, 50, 64, 67, 300}) {
    const auto mean = host_draws(Normal<T>(), n);
    const auto law = DynamicMultivariateNormal<T, Kokkos::HostSpace>::from_factor(
        serial, view_of(mean), random_matrix<T>(n, std::min(n, 60), 3, n));
    expect_kernels_agree(law, 1 + (sizeof(T) == 4 && n < 70 ? 100000 : 6000) / n);  // some floats are refined
  }
}

TEST(MultivariateNormal, AllRoutesAgree) {
  expect_fills_match_single_draws(three_normals(), 2001);
  expect_normal_kernels_agree<float>();
  expect_normal_kernels_agree<double>();

  const Doubles mean{1, 2, 3};
  for (const int rank : {2, 3}) {
    const auto c = times_transpose(random_matrix<double>(3, rank, 5, 1));
    const DynamicMultivariateNormal dynamic(serial, view_of(mean), c);
    const Normal3 fixed(mean, c);
    EXPECT_TRUE(same_bits(to_vector(host_rows(dynamic, 100)), flattened(host_draws(fixed, 100))));
    EXPECT_DOUBLE_EQ(dynamic.logpdf(mean), fixed.logpdf(mean));
  }
}

}  // namespace
}  // namespace kybos::test
