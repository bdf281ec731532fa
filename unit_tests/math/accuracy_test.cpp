// The transforms against libm at a higher precision: floats over their whole grid, doubles at every scale.
#include <numbers>

#include <numbers>

#include "support.hpp"

namespace kybos::test {
namespace {

template <class T>
using Higher = std::conditional_t<std::is_same_v<T, float>, double, long double>;

template <class T, class H>
double in_ulps(H error, T value) {
  return static_cast<double>(std::abs(error) /
                             std::ldexp(H{std::numeric_limits<T>::epsilon()}, std::ilogb(value)));
}

/// The error of x as the normal quantile of u, by one Newton step.
template <class T, class H>
double normal_error(T x, H u) {
  const H z = H{x} / std::numbers::sqrt2_v<H>;
  const H residual =
      std::abs(x) < 1 ? std::erf(z) / 2 - (u - H{0.5}) : std::erfc(std::abs(z)) / 2 - (x < 0 ? u : 1 - u);
  return in_ulps(residual * std::exp(z * z) * std::sqrt(2 * std::numbers::pi_v<H>), x);
}

struct Worst {
  double normal = 0, exponential = 0;

  /// `k` is the draw's field. A float in a refined cell also reads `more`.
  template <class T>
  void check(uint64_t k, uint64_t more = 0) {
    using H = Higher<T>;
    const auto unit = [&](const Scripted& source) {
      return source.next == 1 ? std::ldexp(static_cast<H>(2 * k + 1), -std::numeric_limits<T>::digits)
                              : std::ldexp(static_cast<H>(2 * (k << 29 | more) + 1), -53);
    };
    Scripted first{{k, more, 0}};
    const T z = first(Normal<T>());
    normal = std::max(normal, normal_error(z, unit(first)));
    Scripted second{{k, more, 0}};
    const T e = second(Exponential<T>());
    exponential = std::max(exponential, in_ulps(H{e} + std::log1p(-unit(second)), e));
    ASSERT_TRUE(std::isfinite(z) && e > 0 && std::isfinite(e)) << k;
  }

  void expect_within_bounds() const {
    std::printf("worst errors in ulps: normal %.2f, exponential %.2f\n", normal, exponential);
    EXPECT_LE(normal, 4);
    EXPECT_LE(exponential, 2);
  }
};

TEST(Accuracy, FloatsOverTheirWholeGrid) {
  std::mt19937 random(7);
  Worst worst;
  for (uint64_t k = 0; k < 1 << 23; ++k) worst.check<float>(k, random() >> 3);
  for (int i = 0; i < 29; ++i) {
    worst.check<float>(0, (uint64_t{1} << i) - 1);
    worst.check<float>((1 << 23) - 1, (1 << 29) - (1 << i));
  }
  worst.expect_within_bounds();
}

TEST(Accuracy, DoublesAtEveryScale) {
  if (std::numeric_limits<long double>::digits < 64) GTEST_SKIP() << "long double is too short to judge";
  constexpr uint64_t half = uint64_t{1} << 51;
  std::mt19937_64 random(7);
  Worst worst;
  for (int i = 0; i < 400000; ++i) {
    const uint64_t distance = random() >> (i % 2 == 0 ? 13 : 13 + i % 51);  // from an end, or from the middle
    for (const uint64_t k : {distance, 2 * half - 1 - distance, half + distance, half - 1 - distance})
      worst.check<double>(k);
  }
  worst.expect_within_bounds();
}

TEST(Accuracy, ExpOverItsWholeRange) {
  if (std::numeric_limits<long double>::digits < 64) GTEST_SKIP() << "long double is too short to judge";
  EXPECT_EQ(detail::exp(0.0), 1);
  StatefulRNG g(Philox4x32(7));
  for (int i = 0; i < 400000; ++i) {
    const double x = std::ldexp(g(Uniform<double>(-708, 709)), -(i % 16));
    const long double exact = std::exp(static_cast<long double>(x));
    ASSERT_LE(std::abs(detail::exp(x) - exact), std::ldexp(1.5L, std::ilogb(exact) - 52)) << x;
  }
}

TEST(Accuracy, OfTheOtherFunctions) {
  if (std::numeric_limits<long double>::digits < 64) GTEST_SKIP() << "long double is too short to judge";
  constexpr long double pi = std::numbers::pi_v<long double>;
  const auto ulps = [](auto value, long double exact) {
    return std::abs(value - exact) /
           std::ldexp(1.0L * detail::Format<decltype(value)>::epsilon, std::ilogb(exact));
  };
  StatefulRNG g(Philox4x32(7));
  for (int i = 0; i < 100000; ++i) {
    const double x = std::ldexp(g(UniformOpen<double>()), -(i % 40));
    const long double wide = x;
    const auto narrow = static_cast<float>(175 * x - 87);
    ASSERT_LE(ulps(detail::exp(narrow), std::exp(1.0L * narrow)), 1.5) << narrow;
    ASSERT_LE(ulps(detail::log1p(-x), std::log1p(-wide)), 2.5) << x;
    ASSERT_LE(ulps(detail::expm1(-x), std::expm1(-wide)), 3) << x;
    ASSERT_LE(ulps(detail::arctangent(detail::Slope<double>{x, 0.25}), std::atan(4 * wide)), 3) << x;
    ASSERT_LE(ulps(detail::StandardCauchy::quantile(detail::AnyLevel{x / 4}), -1 / std::tan(pi * wide / 4)),
              6)
        << x;
    const double z = 37 * x;  // near underflow, the exponent is rounded once more
    ASSERT_LE(ulps(detail::normal_tail(z), std::erfc(z / std::sqrt(2.0L)) / 2), z < 31 ? 8 : z * z) << z;
  }
}

TEST(Accuracy, NormalIsOddAndOrderedOverTheFloatGrid) {
  float before = -10;
  for (uint64_t k = 0; k < 1 << 22; ++k) {
    const float z = from_bits(Normal<float>(), k, 0);
    ASSERT_EQ(z, -from_bits(Normal<float>(), ~k, ones)) << k;
    ASSERT_GE(z, before) << k;
    before = z;
  }
}

}  // namespace
}  // namespace kybos::test
