#include "support.hpp"

namespace kybos::test {
namespace {

template <class T>
class Unbounded : public testing::Test {};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(Unbounded, Reals);

TYPED_TEST(Unbounded, FollowTheirLaws) {
  using T = TypeParam;
  constexpr int n = 500000;
  EXPECT_LT(kolmogorov(filled(Philox4x32(1), Normal<T>(3, 0.5), n),
                       [](double x) { return std::erfc((3 - x) * std::sqrt(2.0)) / 2; }),
            2.8);
  EXPECT_LT(kolmogorov(filled(Philox4x32(2), Exponential<T>(2.5), n),
                       [](double x) { return -std::expm1(-2.5 * x); }),
            2.8);
}

TYPED_TEST(Unbounded, EndWhereADoubleDoes) {
  using T = TypeParam;
  EXPECT_NEAR(from_bits(Normal<T>(), 0), -8.209536151601387, 1e-6);  // the quantile of 2^-53
  EXPECT_NEAR(from_bits(Normal<T>(), ones), 8.209536151601387, 1e-6);
  EXPECT_NEAR(from_bits(Exponential<T>(), ones), 53 * std::log(2.0), 1e-5);
  EXPECT_GT(from_bits(Exponential<T>(), 0), 0);
}

TYPED_TEST(Unbounded, SaturateAtExtremeParameters) {
  using T = TypeParam;
  using Limits = std::numeric_limits<T>;
  const T max = Limits::max();
  EXPECT_EQ(from_bits(Normal<T>(0, max), ones), max);
  EXPECT_EQ(from_bits(Normal<T>(-max, max / 1000), 0), -max);
  EXPECT_EQ(from_bits(Exponential<T>(Limits::denorm_min()), ones), max);
  EXPECT_EQ(from_bits(Exponential<T>(max), 0), Limits::denorm_min());
  for (T scale = Limits::denorm_min(); scale < max; scale *= 7) {
    std::vector<T> normals = filled(Philox4x32(3), Normal<T>(scale, scale), 40);
    std::vector<T> exponentials = filled(Philox4x32(3), Exponential<T>(scale), 40);
    ASSERT_TRUE(same_bits(normals, chained(Philox4x32(3), Normal<T>(scale, scale), 40))) << scale;
    ASSERT_TRUE(same_bits(exponentials, chained(Philox4x32(3), Exponential<T>(scale), 40))) << scale;
    for (const uint64_t bits : {uint64_t{0}, uint64_t{0x123456789ABCDEF}, ones}) {
      ASSERT_TRUE(std::isfinite(from_bits(Normal<T>(scale, scale), bits))) << scale;
      const T expected = std::clamp(from_bits(Exponential<T>(), bits) / scale, Limits::denorm_min(), max);
      ASSERT_LE(std::abs(from_bits(Exponential<T>(scale), bits) - expected), 2 * Limits::epsilon() * expected)
          << scale;
    }
  }
}

TYPED_TEST(Unbounded, MayBeASinglePoint) {
  using T = TypeParam;
  EXPECT_EQ(filled(Philox4x32(4), Normal<T>(1.5, 0), 100), std::vector<T>(100, 1.5));
  EXPECT_EQ(filled(Philox4x32(4), Exponential<T>(0), 100), std::vector<T>(100, INFINITY));
  EXPECT_EQ(from_bits(Exponential<T>(-T{0}), 0), INFINITY);
}

TYPED_TEST(Unbounded, RefuseBadParameters) {
  using T = TypeParam;
  EXPECT_INVALID(Normal<T>(0, T(-0.1)),
                 "kybos::Normal: sigma = -0.1, but it must be finite and not negative");
  EXPECT_INVALID(Normal<T>(NAN, 1), "mean = nan");
  EXPECT_INVALID(Normal<T>(0, INFINITY), "sigma = inf");
  EXPECT_INVALID(Normal<Kokkos::complex<T>>({0, 0}, -2), "sigma = -2,");
  EXPECT_INVALID(Exponential<T>(-1), "kybos::Exponential: rate = -1");
  EXPECT_INVALID(Exponential<T>(NAN), "rate = nan");
  EXPECT_INVALID(Exponential<T>(INFINITY), "rate = inf");
}

TEST(Normal, ComplexScalesBothPartsByRootHalf) {
  const std::vector<double> parts = chained(Philox4x32(5), Normal<double>(), 4);
  const auto z = rand_at(Philox4x32(5), Normal<Kokkos::complex<double>>(), 1);
  EXPECT_EQ(z.real(), parts[2] * std::sqrt(0.5));
  EXPECT_EQ(z.imag(), parts[3] * std::sqrt(0.5));
  const auto moved = rand_at(Philox4x32(5), Normal<std::complex<double>>({10, 20}, 2), 1);
  EXPECT_DOUBLE_EQ(moved.real(), 10 + 2 * z.real());
  EXPECT_DOUBLE_EQ(moved.imag(), 20 + 2 * z.imag());
}

template <class D>
double count_beyond(const D& distribution, int64_t draws, float limit) {
  const Array<float> view("view", 1 << 20);
  StatefulRNG g(Philox4x32(6));
  double total = 0;
  for (int64_t done = 0; done < draws; done += 1 << 20) {
    rand_fill(g, distribution, view);
    int found = 0;
    Kokkos::parallel_reduce(
        1 << 10,
        KOKKOS_LAMBDA(int row, int& count) {
          const float* values = &view(row << 10);
          int here = 0;
          for (int i = 0; i < 1 << 10; ++i) here += Kokkos::abs(values[i]) > limit ? 1 : 0;
          count += here;
        },
        found);
    total += found;
  }
  return total;
}

// A 23-bit uniform alone would give none of these.
TEST(Slow, FloatTailsAreWhole) {
  constexpr int64_t draws = int64_t{1} << 32;
  EXPECT_NEAR(count_beyond(Normal<float>(), draws, 5.5F), 163.1, count_tolerance(draws, 163.1 / draws));
  EXPECT_NEAR(count_beyond(Exponential<float>(), draws, 17), 177.8, count_tolerance(draws, 177.8 / draws));
}

}  // namespace
}  // namespace kybos::test
