#include <kybos/distribution/dirichlet.hpp>
#include <kybos/sampling/dynamic_dirichlet.hpp>

#include <numeric>

#include "fill/routes.hpp"
#include "vectors/draws.hpp"

namespace kybos::test {
namespace {

using Dirichlet3 = Dirichlet<double, 3>;

template <class T>
auto dirichlet_of(const std::vector<T>& alpha) {
  return DynamicDirichlet(serial, view_of(alpha));
}

TEST(Dirichlet, HasMpmathsDensity) {
  EXPECT_NEAR(Dirichlet3({0.5, 2, 7}).logpdf({0.125, 0.25, 0.625}), 1.3711219001080814, 3e-14);
  EXPECT_NEAR(Dirichlet3({1e-4, 1e-4, 1e-4}).logpdf({0x1p-900, 0.25, 0.75}), 605.92459531034663, 1e-12);
  EXPECT_NEAR(Dirichlet3({1e15, 1e15, 2e15}).logpdf({0.25 + 0x1p-27, 0.25 - 0x1p-27, 0.5}),
              34.931883221320969, 1e-12);
  EXPECT_NEAR(Dirichlet3({1e-300, 1, 3}).logpdf({0.25, 0.25, 0.5}), -689.6769156095456, 1e-12);
  EXPECT_NEAR(dirichlet_of<double>({0.5, 2, 7}).pdf(Doubles{0.125, 0.25, 0.625}),
              std::exp(1.3711219001080814), 2e-13);

  const Dirichlet3 law({0.5, 1, 2});
  EXPECT_NEAR(law.pdf({0.25, 0, 0.75}), 1.875 * 2 * 0.75, 1e-13);
  EXPECT_EQ(law.pdf({0, 0.5, 0.5}), infinity);
  EXPECT_EQ(law.pdf({0, 1, 0}), 0);
  EXPECT_EQ(law.pdf({0.5, 0.25, 0.2500001}), 0);
  EXPECT_EQ(law.pdf({-0.5, 1, 0.5}), 0);
  EXPECT_EQ(law.pdf({infinity, 1, 0.5}), 0);
  EXPECT_TRUE(std::isnan(law.pdf({-1, 0.5, NAN})));
}

template <class T>
void expect_marginals_are_betas() {
  // The first share is Beta(1, 3), the sum of the next two is too, and the last is Beta(2, 2).
  const auto rows = host_rows(dirichlet_of<T>({1, T{0.25}, T{0.75}, 2}), 100000);
  const auto beta_1_3 = [](double x) { return 1 - std::pow(1 - x, 3); };
  EXPECT_LT(kolmogorov(of_rows(rows, [](const T* x) { return x[0]; }), beta_1_3), 2.8);
  EXPECT_LT(kolmogorov(of_rows(rows, [](const T* x) { return x[1] + x[2]; }), beta_1_3), 2.8);
  EXPECT_LT(kolmogorov(of_rows(rows, [](const T* x) { return x[3]; }),
                       [](double x) { return x * x * (3 - 2 * x); }),
            2.8);
  expect_mean(of_rows(rows, [](const T* x) { return x[1]; }), 0.0625);
  expect_mean(of_rows(rows, [](const T* x) { return x[1] * x[3]; }), 0.25 * 2 / (4 * 5));

  const auto mixed = host_rows(dirichlet_of<T>({T{0.5}, T{1.25}, T{0.5}, T{1.75}}), 100000);
  EXPECT_LT(kolmogorov(of_rows(mixed, [](const T* x) { return x[0] + x[2]; }), beta_1_3), 2.8);
  expect_mean(of_rows(mixed, [](const T* x) { return x[1] * x[1]; }), 1.25 * 2.25 / (4 * 5));

  // With every gamma boosted: the arcsine law.
  const auto arcsine = host_rows(dirichlet_of<T>({T{0.125}, T{0.25}, T{0.375}, T{0.25}}), 100000);
  EXPECT_LT(kolmogorov(of_rows(arcsine, [](const T* x) { return std::min(x[1] + x[3], T{1}); }),
                       [](double x) { return std::asin(std::sqrt(x)) * 2 / M_PI; }),
            2.8);
}

TEST(Dirichlet, MarginalsAreBetas) {
  expect_marginals_are_betas<float>();
  expect_marginals_are_betas<double>();
}

/// Each draw sums to 1, and each share is the largest as often as its alpha says.
template <class T>
void expect_corners(const std::vector<T>& alpha) {
  SCOPED_TRACE(alpha[0]);
  constexpr int n = 10000;
  const auto rows = host_rows(dirichlet_of(alpha), n);
  Doubles wins(alpha.size());
  for (int i = 0; i < n; ++i) {
    const T* x = &rows(i, 0);
    ASSERT_GE(*std::min_element(x, x + alpha.size()), 0);
    ASSERT_NEAR(std::accumulate(x, x + alpha.size(), 0.0), 1, 3 * std::numeric_limits<T>::epsilon());
    ++wins[static_cast<std::size_t>(std::max_element(x, x + alpha.size()) - x)];
  }
  for (std::size_t j = 0; j < alpha.size(); ++j) {
    const double share = double{alpha[j]} / std::accumulate(alpha.begin(), alpha.end(), 0.0);
    EXPECT_NEAR(wins[j], n * share, count_tolerance(n, share)) << j;
  }
}

TEST(Dirichlet, TinyAlphasGiveTheCorners) {
  expect_corners<double>({1e-4, 1e-4, 1e-4, 1e-4});
  expect_corners<float>({1e-4F, 1e-4F, 1e-4F, 1e-4F});
  expect_corners<double>({1e-200, 3e-200, 1e-300});
  expect_corners<double>({5e-324, 1e-323});
  expect_corners<float>({0x1p-149F, 0x3p-149F});
  expect_corners<double>({5e-324, 1e-300, 0.5});
  expect_corners<double>({5e-324, 1e-300, 0.4});
  expect_corners<float>({1e-40F, 1e30F});

  // Beta(a, 1) is u^(1 / a), so far into the tail.
  const auto rows = host_rows(dirichlet_of<double>({0.02, 1}), 20000);
  EXPECT_LT(kolmogorov(of_rows(rows, [](const double* x) { return x[0]; }),
                       [](double x) { return std::pow(x, 0.02); }),
            2.8);
}

TEST(Dirichlet, HugeAlphasGiveTheMean) {
  const auto rows = host_rows(dirichlet_of<double>({1e16, 1e16}), 20000);
  EXPECT_LT(kolmogorov(of_rows(rows, [](const double* x) { return (x[0] - 0.5) * std::sqrt(8e16); }),
                       [](double z) { return std::erfc(-z / std::sqrt(2.0)) / 2; }),
            2.8);
  EXPECT_DOUBLE_EQ(host_rows(dirichlet_of<double>({1.5e308, 1.5e308, 1}), 1)(0, 0), 0.5);
  EXPECT_FLOAT_EQ(host_rows(dirichlet_of<float>({3e38F, 3e38F}), 1)(0, 0), 0.5F);
}

/// Constant bits for a draw's first attempts, and the median for any more.
struct FirstAttempts {
  int bits_left;
  uint64_t word;

  KOKKOS_FUNCTION uint64_t take(int count) {
    bits_left -= count;
    return bits_left >= 0 ? word & detail::low_mask(count) : uint64_t{1} << (count - 1);
  }
};

TEST(Dirichlet, ExtremeBitsGiveShares) {
  for (const double alpha : {5e-324, 1e-4, 1.0, 1.25, 1e308}) {
    const Dirichlet3 law({alpha, alpha, std::min(alpha, 0.4)});
    for (const uint64_t bits : {uint64_t{0}, ones}) {
      FirstAttempts source{law.bits(), bits};
      const auto x = law.sample(source);
      EXPECT_TRUE(x[0] >= 0 && x[1] >= 0 && x[2] >= 0) << alpha;
      EXPECT_NEAR(x[0] + x[1] + x[2], 1, 4e-16) << alpha;
    }
  }
}

TEST(Dirichlet, AllRoutesAgree) {
  const Dirichlet3 law({1, 0.01, 1.25});
  expect_all_routes_agree(Philox4x32(1, Position{13}), law, 1001);
  EXPECT_TRUE(same_bits(to_vector(host_rows(dirichlet_of<double>({1, 0.01, 1.25}), 500)),
                        flattened(host_draws(law, 500))));
  for (const int n : {1, 2, 7, 256, 257, 1500}) {
    for (const double most : {1e-3, 3.0}) {
      const Doubles alpha = host_draws(Uniform<double>(most / 100, most), n);
      expect_kernels_agree(dirichlet_of(alpha), 3 + 3000 / n);
      expect_kernels_agree(dirichlet_of(std::vector<float>(alpha.begin(), alpha.end())), 3 + 3000 / n);
    }
  }
}

TEST(Dirichlet, RefusesBadAlphas) {
  EXPECT_INVALID(Dirichlet3({1, 0, -1}),
                 "kybos::Dirichlet: alpha[1] = 0, but it must be finite and positive");
  EXPECT_INVALID(Dirichlet3({1, 1, infinity}), "alpha[2] = inf");
  EXPECT_INVALID(Dirichlet3(Doubles(4, 1)), "the length of alpha = 4, but it must be the dimension");
  EXPECT_INVALID(Dirichlet3({1e308, 1e308, 1}).pdf({0.5, 0.5, 0}), "the sum of alpha = inf");
  EXPECT_INVALID(DynamicDirichlet(to_array(Doubles{1, NAN})), "kybos::DynamicDirichlet: alpha[1] = nan");
  EXPECT_INVALID(dirichlet_of<double>({}), "the length of alpha = 0, but it must be from 1 to");
}

}  // namespace
}  // namespace kybos::test
