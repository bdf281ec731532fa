#include <bit>
#include <map>

#include "support.hpp"

namespace kybos::test {
namespace {

template <class T>
class UniformReal : public testing::Test {};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(UniformReal, Reals);

TYPED_TEST(UniformReal, UnitIntervalsEndWhereTheySay) {
  using T = TypeParam;
  const T step = std::numeric_limits<T>::epsilon() / 2;
  EXPECT_TRUE(same_bits<T>({from_bits(Uniform<T>(), 0), from_bits(Uniform<T>(), ones)}, {0, 1 - step}));
  EXPECT_TRUE(same_bits<T>({from_bits(UniformOpenClosed<T>(), 0), from_bits(UniformOpenClosed<T>(), ones)},
                           {step, 1}));
  EXPECT_TRUE(
      same_bits<T>({from_bits(UniformOpen<T>(), 0), from_bits(UniformOpen<T>(), ones)}, {step, 1 - step}));
  EXPECT_TRUE(
      same_bits(filled(Philox4x32(1), Uniform<T>(0, 1), 100), filled(Philox4x32(1), Uniform<T>(), 100)));
}

/// floor(low + k (high - low) / 2^digits) among the values of T, in integers. The bounds are a and b times
/// 2^exponent.
template <class T>
T exact_floor(int64_t a, int64_t b, int exponent, uint64_t k) {
  constexpr int digits = std::numeric_limits<T>::digits;
  const int128_t exact = int128_t{a} * (int128_t{1} << digits) + (int128_t{b} - a) * static_cast<int128_t>(k);
  int dropped = std::max(std::numeric_limits<T>::min_exponent - exponent, 0);
  const uint128_t size = detail::magnitude(exact) >> digits;
  dropped = std::max(dropped, size >> 64 != 0
                                  ? 64 + static_cast<int>(std::bit_width(static_cast<uint64_t>(size >> 64)))
                                  : static_cast<int>(std::bit_width(static_cast<uint64_t>(size))));
  return std::ldexp(static_cast<T>(exact >> dropped), exponent - digits + dropped);
}

TYPED_TEST(UniformReal, RoundsDownwardsAtEveryScale) {
  using T = TypeParam;
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 random(8);
  const auto bound = [&] {
    const auto size = static_cast<int64_t>(random() >> (64 - Limits::digits) >>
                                           (random() % 4 == 0 ? random() % Limits::digits : 0))
                      << random() % 10;
    return random() % 2 == 0 ? size : -size;
  };
  const int least = Limits::min_exponent - Limits::digits;
  const int most = Limits::max_exponent - Limits::digits - 9;
  constexpr int trials = 600000;
  for (int trial = 0; trial < trials; ++trial) {
    int64_t b = bound();
    int64_t a = trial % 5 == 0 ? 0 : trial % 5 == 1 ? -b : bound();
    if (a > b) std::swap(a, b);
    const int exponent = std::array{-Limits::digits, least + static_cast<int>(random() % 130),
                                    most - static_cast<int>(random() % 3)}
                             .at(random() % 3);
    const uint64_t k =
        std::array{random(), random(), uint64_t{0}, ones, random() << (Limits::digits - 3)}.at(random() % 5) &
        detail::low_mask(Limits::digits);
    const Uniform<T> uniform(std::ldexp(static_cast<T>(a), exponent),
                             std::ldexp(static_cast<T>(b), exponent));
    const T value = from_bits(uniform, k);
    const T expected = exact_floor<T>(a, b, exponent, k);
    ASSERT_EQ(value, expected) << a << " " << b << " " << exponent << " " << k;
  }
}

// A few cells of each of these need more than twice a float's precision.
TEST(Uniform, RoundsDownwardsOverWholeFloatGrids) {
  for (const auto& [low, high] :
       {std::pair(-0.1F, 0.7F), std::pair(-3.0F, 0.1F), std::pair(-1000.0F, 0.001F)}) {
    const Uniform<float> uniform(low, high);
    const auto a = static_cast<int64_t>(low * 0x1p40F);
    const auto b = static_cast<int64_t>(high * 0x1p40F);
    for (uint64_t k = 0; k < 1 << 24; ++k)
      ASSERT_EQ(from_bits(uniform, k), exact_floor<float>(a, b, -40, k)) << k;
  }
}

TYPED_TEST(UniformReal, FeelsABoundThatIsFarSmallerThanTheOther) {
  using T = TypeParam;
  using Limits = std::numeric_limits<T>;
  const uint64_t middle = uint64_t{1} << (Limits::digits - 1);
  for (const T large : {T{1}, Limits::max()}) {
    for (const T tiny : {Limits::denorm_min(), Limits::min(), T(1e-30)}) {
      EXPECT_EQ(from_bits(Uniform<T>(tiny, large), middle), large / 2);
      EXPECT_EQ(from_bits(Uniform<T>(-tiny, large), middle), std::nextafter(large / 2, T{0}));
    }
  }
}

TYPED_TEST(UniformReal, StaysInsideExtremeBounds) {
  using T = TypeParam;
  using Limits = std::numeric_limits<T>;
  const std::vector<T> bounds{-Limits::max(),
                              -1,
                              -Limits::min(),
                              -3 * Limits::denorm_min(),
                              0,
                              Limits::denorm_min(),
                              3 * Limits::denorm_min(),
                              T(0.1),
                              1,
                              Limits::max() / 3,
                              Limits::max()};
  for (auto low = bounds.begin(); low != bounds.end(); ++low) {
    for (auto high = low + 1; high != bounds.end(); ++high) {
      const Uniform<T> uniform(*low, *high);
      std::vector<T> values = filled(Philox4x32(2), uniform, 200);
      ASSERT_TRUE(same_bits(values, chained(Philox4x32(2), uniform, 200))) << *low << " " << *high;
      values.push_back(from_bits(uniform, ones));
      for (const T value : values)
        ASSERT_TRUE(value >= *low && value < *high) << *low << " " << *high << " " << value;
      EXPECT_EQ(from_bits(uniform, 0), *low) << *high;
    }
    EXPECT_EQ(from_bits(Uniform<T>(*low, *low), ones), *low);
  }
}

TYPED_TEST(UniformReal, RefusesBadBounds) {
  using T = TypeParam;
  EXPECT_INVALID(Uniform<T>(2, 1.5), "kybos::Uniform: high = 1.5, but it must not be below low");
  EXPECT_INVALID(Uniform<T>(NAN, 1), "low = nan");
  EXPECT_INVALID(Uniform<T>(0, INFINITY), "high = inf");
}

TEST(Uniform, SharesTwoFloatsEqually) {
  constexpr int n = 100000;
  std::map<float, int> counts;
  for (const float value : filled(Philox4x32(3), Uniform<float>(1, 1.0000002F), n)) ++counts[value];
  EXPECT_EQ(counts.size(), 2);
  EXPECT_NEAR(counts[1], n / 2.0, count_tolerance(n, 0.5));
}

TEST(Uniform, IsUniformAcrossAllDoubles) {
  EXPECT_LT(kolmogorov(filled(Philox4x32(3), Uniform<double>(-1e308, 1e308), 100000),
                       [](double x) { return x / 1e308 / 2 + 0.5; }),
            2.8);
}

TEST(Uniform, ComplexTakesTheRealPartFirst) {
  using C = Kokkos::complex<double>;
  StatefulRNG g(Philox4x32(4));
  const double real = g(Uniform<double>(1, 2));
  EXPECT_EQ(rand_at(Philox4x32(4), Uniform<C>(C(1, -7), C(2, 3)), 0), C(real, g(Uniform<double>(-7, 3))));
  const std::vector<float> parts = chained(Philox4x32(4), UniformOpen<float>(), 4);
  EXPECT_EQ(rand_at(Philox4x32(4), UniformOpen<std::complex<float>>(), 1),
            std::complex<float>(parts[2], parts[3]));
}

TEST(UniformHalf, GivesOnlyHalves) {
  EXPECT_EQ(static_cast<float>(from_bits(UniformHalf<>(), ones)), 2047.0F / 2048);
  const UniformHalf<double> wide(-0.1, 1000.3);
  EXPECT_EQ(wide.low(), -1638.0 / 16384);
  EXPECT_EQ(wide.high(), 1000.5);
  for (uint64_t k = 0; k < 2048; ++k) {
    const double exact = wide.low() + (wide.high() - wide.low()) * static_cast<double>(k) / 2048;
    const double value = from_bits(wide, k);
    const double ulp = std::ldexp(1.0, std::ilogb(exact) - 10);
    ASSERT_TRUE(value <= exact && exact < value + ulp && std::fmod(value, ulp) == 0) << k;
  }
  EXPECT_EQ(from_bits(UniformHalf<double>(0, 0x1p-23), ones), 0x1p-24);
  EXPECT_INVALID(UniformHalf<>(0, 1e5), "high = 1e+05, but a half ends at 65504");
  EXPECT_INVALID(UniformHalf<>(NAN, 1), "low = nan");
  EXPECT_INVALID(UniformHalf<>(1, 0), "high = 0");
}

}  // namespace
}  // namespace kybos::test
