#include <kybos/distribution/from_cdf.hpp>
#include <kybos/distribution/from_quantile.hpp>
#include <kybos/distribution/independent.hpp>
#include <kybos/distribution/rejection.hpp>
#include <kybos/distribution/transformed.hpp>
#include <kybos/fill/detail/mapped_fill.hpp>

#include <functional>
#include <numbers>

#include "support.hpp"

namespace kybos::test::own {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double pi = std::numbers::pi;
using Function = double (*)(double);
using Pair = Kokkos::Array<double, 2>;

double normal_cdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

/// Draws on the host, where any function will do.
template <class D>
auto drawn(const D& distribution, int n) {
  std::vector<typename D::result_type> values;
  StatefulRNG g(Philox4x32(42));
  for (int i = 0; i < n; ++i) values.push_back(g(distribution));
  return values;
}

/// Expects the definition to hold at many levels, and returns the mean number of evaluations.
template <class T>
double evaluations(const std::function<double(T)>& cdf, T low = std::numeric_limits<T>::lowest(),
                   T high = std::numeric_limits<T>::max()) {
  std::vector<double> levels = drawn(UniformOpen<double>(), 200);
  levels.insert(levels.end(), {0, 1e-300, 1e-17, 0.25, 0.5, 1 - 0x1p-53, 1});
  double total = 0;
  for (const double u : levels) {
    int count = 0;
    const std::function<double(T)> counted = [&](T x) {
      ++count;
      EXPECT_TRUE(low <= x && x < high) << x;
      return cdf(x);
    };
    const T x = detail::generalised_inverse(counted, u, low, high);
    total += count;
    EXPECT_LE(count, 40 + detail::width<T>);
    EXPECT_TRUE(x == high || cdf(x) >= u) << u;
    if (x > low) {
      const T before = std::is_integral_v<T> ? x - 1 : static_cast<T>(std::nextafter(x, low));
      EXPECT_LT(cdf(before), u);
    }
    for (const T guess : {low, high, x, T{7}})
      EXPECT_EQ(detail::generalised_inverse(cdf, u, low, high, guess), x) << u << " from " << guess;
  }
  return total / static_cast<double>(levels.size());
}

// Each function is monotone to the last bit, so that there is one right answer.
TEST(GeneralisedInverse, IsExactAndQuickOnSmoothFunctions) {
  const auto heavy_tails = [](double x) { return x < 0 ? 0.5 / (1 - x) : 1 - 0.5 / (1 + x); };
  EXPECT_LT(evaluations<double>(heavy_tails), 20);
  EXPECT_LT(evaluations<float>(heavy_tails), 15);
  EXPECT_LT(evaluations<double>([](double x) { return std::sqrt(x); }, 0, 1), 12);
  EXPECT_LT(evaluations<double>([](double x) { return x / 0x1p1023 / 4 + 0.5; }), 25);
  EXPECT_LT(evaluations<int64_t>([](int64_t k) { return static_cast<double>(k) * 0x1p-64 + 0.5; }), 25);
}

TEST(GeneralisedInverse, IsExactAtJumpsAndFlatStretches) {
  evaluations<double>([](double x) { return std::floor(x * 4) / 4; }, 0, 1);
  evaluations<double>([](double x) { return x < 0 ? 0 : x < 5e-324 ? 0.25 : x < 1e300 ? 0.5 : 0.75; });
  evaluations<float>([](float x) { return x < -3e38F ? 0.25 : 1; });
  evaluations<int64_t>([](int64_t k) { return k == INT64_MIN ? 0.25 : k < INT64_MAX - 1 ? 0.5 : 0.75; });
  evaluations<int64_t>([](int64_t /*k*/) { return 1; }, 3, 3);
}

TEST(FromQuantile, InvertsTheOpenUniform) {
  const FromQuantile cube(+[](double u) { return u * u * u; });
  std::vector<double> expected = drawn(UniformOpen<double>(), 100);
  for (double& u : expected) u = u * u * u;
  EXPECT_TRUE(same_bits(drawn(cube, 100), expected));
  EXPECT_EQ(cube.quantile(0.5), 0.125);
  EXPECT_INVALID(cube.quantile(1.5), "kybos::FromQuantile: u = 1.5, but it must be from 0 to 1");
}

TEST(FromQuantile, FloatTailsReachAsFarAsADoubles) {
  const FromQuantile logistic([](double u) { return static_cast<float>(std::log(u / (1 - u))); });
  EXPECT_EQ(logistic.bits(), 23);
  EXPECT_FLOAT_EQ(from_bits(logistic, ones), 53 * std::numbers::ln2_v<float>);
  EXPECT_FLOAT_EQ(from_bits(logistic, 0), -53 * std::numbers::ln2_v<float>);
  EXPECT_NE(from_bits(logistic, 127, 0), from_bits(logistic, 127, ones));
  EXPECT_EQ(from_bits(logistic, 128, 0), from_bits(logistic, 128, ones));
}

TEST(FromQuantile, DrawsAreFiniteOrAnError) {
  EXPECT_EQ(from_bits(FromQuantile(+[](double u) { return std::exp(1 / u); }), 0), DBL_MAX);
  EXPECT_INVALID(drawn(FromQuantile(+[](double u) { return std::sqrt(u - 0.5); }), 100),
                 "but the function gives NaN there");
}

TEST(FromCdf, AgreesWithTheClosedForm) {
  const std::vector<double> expected = drawn(Normal<double>(), 300);
  const std::vector<double> found = drawn(FromCdf<Function>(normal_cdf), 300);
  for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], expected[i], 1e-12);

  const FromCdf narrow([](float x) { return normal_cdf(double{x}); });
  EXPECT_FLOAT_EQ(from_bits(narrow, 0), from_bits(Normal<float>(), 0));
  EXPECT_GT(from_bits(narrow, ones), 8);
  EXPECT_EQ(narrow.quantile(0), -std::numeric_limits<float>::infinity());
  EXPECT_TRUE(std::isnan(narrow.cdf(NAN)));
}

TEST(FromCdf, JumpsArePointsAndFlatStretchesAreEmpty) {
  // A fifth at 0, three tenths spread over (0, 1), nothing up to 2.5, a quarter there, and the rest at the
  // bound.
  const FromCdf mixed(+[](double x) { return x < 2.5 ? 0.2 + 0.3 * std::min(x, 1.0) : 0.75; }, 0, 4);
  static_assert(std::is_same_v<decltype(mixed)::result_type, double>);
  constexpr int n = 4000;
  const std::vector<double> x = drawn(mixed, n);
  for (const auto& [point, share] : {std::pair(0.0, 0.2), std::pair(2.5, 0.25), std::pair(4.0, 0.25)})
    EXPECT_NEAR(static_cast<double>(std::ranges::count(x, point)), n * share, count_tolerance(n, share));
  EXPECT_TRUE(std::ranges::all_of(x, [](double v) { return (v >= 0 && v < 1) || v == 2.5 || v == 4; }));
  EXPECT_NEAR(mixed.quantile(0.5), 1, 1e-15);
  EXPECT_EQ(mixed.quantile(0.75), 2.5);
  EXPECT_EQ(mixed.cdf(-1), 0);
  EXPECT_EQ(mixed.cdf(4), 1);
}

TEST(FromCdf, DrawsIntegers) {
  const FromCdf zipf([](int64_t k) { return 1 - 1 / (static_cast<double>(k) + 1); }, 1);
  const std::vector<double> u = drawn(UniformOpen<double>(), 500);
  const std::vector<int64_t> k = drawn(zipf, 500);
  for (std::size_t i = 0; i < k.size(); ++i) EXPECT_EQ(k[i], std::ceil(u[i] / (1 - u[i])));
  EXPECT_EQ(zipf.pmf(0), 0);
  EXPECT_EQ(zipf.pmf(1), 0.5);
  EXPECT_NEAR(zipf.logpmf(3), -std::log(12), 1e-15);
  EXPECT_EQ(zipf.quantile(1), INT64_MAX);

  const FromCdf die([](auto face) { return face / 6.0; }, 1, 6);
  static_assert(std::is_same_v<decltype(die)::result_type, int>);
  static_assert(std::is_same_v<decltype(FromCdf([](auto x) { return x; }, 0.0F))::result_type, float>);
  EXPECT_EQ(from_bits(die, 0), 1);
  EXPECT_EQ(from_bits(die, ones), 6);
}

TEST(FromCdf, RefusesBadBoundsAndNaN) {
  EXPECT_INVALID(FromCdf(normal_cdf, 2.0, 1.0), "kybos::FromCdf: high = 1, but it must not be below low");
  EXPECT_INVALID(FromCdf(normal_cdf, NAN, 1.0), "low = nan");
  EXPECT_INVALID(FromCdf(normal_cdf, infinity), "low = inf");
  EXPECT_INVALID(FromCdf(+[](int /*k*/) { return 1.0; }, 0, INT64_MAX), "high = 9223372036854775807");
  EXPECT_INVALID(FromCdf(
                     +[](double x) { return std::sqrt(x); }, -1.0, 1.0)
                     .quantile(0.5),
                 "kybos::FromCdf: x = -1, but the function gives NaN there");
}

struct Square {
  template <class T>
  KOKKOS_FUNCTION T operator()(T x) const {
    return x * x;
  }
};

struct BothRoots {
  KOKKOS_FUNCTION auto operator()(double y) const {
    const double x = Kokkos::sqrt(y);
    return Kokkos::Array<Preimage<double>, 2>{{{x, 0.5 / x}, {-x, -0.5 / x}}};
  }
};

TEST(Transformed, TheSquareOfAUniform) {
  const Transformed square(Uniform<double>(), Square{}, BothRoots{}, Monotone::increasing);
  for (const double y : {1e-20, 0.04, 0.25, 0.9}) {
    EXPECT_NEAR(square.pdf(y) * 2 * std::sqrt(y), 1, 1e-14);
    EXPECT_DOUBLE_EQ(square.cdf(y), std::sqrt(y));
    EXPECT_DOUBLE_EQ(square.quantile(std::sqrt(y)), y);
  }
  for (const double y : {-1.0, 1.5, infinity}) {
    EXPECT_EQ(square.pdf(y), 0);
    EXPECT_EQ(square.logpdf(y), -infinity);
    EXPECT_EQ(square.cdf(y), y > 0 ? 1 : 0);
  }
  EXPECT_EQ(square.pdf(0), infinity);
  EXPECT_TRUE(std::isnan(square.pdf(NAN)) && std::isnan(square.cdf(NAN)));
  EXPECT_LT(kolmogorov(drawn(square, 20000), [](double y) { return std::sqrt(y); }), 2.8);
}

TEST(Transformed, TheSquareOfANormalIsChiSquared) {
  const Transformed square(Normal<double>(), Square{}, BothRoots{});
  for (const double y : {1e-10, 0.5, 9.0, 5000.0})  // the last density underflows
    EXPECT_NEAR(square.logpdf(y), -(y + std::log(2 * pi * y)) / 2, 1e-14 * (1 + y));
  EXPECT_LT(kolmogorov(drawn(square, 20000), [](double y) { return std::erf(std::sqrt(y / 2)); }), 2.8);
  EXPECT_INVALID(square.cdf(1), "kybos::Transformed: cdf and quantile need a map that is declared Monotone");

  // Branches of unequal weight: the non-central law.
  const Transformed moved(Normal<double>(2, 1), Square{}, BothRoots{});
  EXPECT_NEAR(moved.pdf(3), std::exp(-3.5) * std::cosh(std::sqrt(12)) / std::sqrt(6 * pi), 1e-15);
}

TEST(Transformed, FallingAndFlatMaps) {
  const Transformed inverse(
      Exponential<double>(), [](double x) { return 1 / x; },
      [](double y) { return Preimage{1 / y, -1 / (y * y)}; }, Monotone::decreasing);
  EXPECT_NEAR(inverse.pdf(2), std::exp(-0.5) / 4, 1e-15);
  EXPECT_NEAR(inverse.cdf(2), std::exp(-0.5), 1e-15);
  EXPECT_NEAR(inverse.quantile(std::exp(-0.5)), 2, 1e-14);
  EXPECT_EQ(inverse.cdf(-1), 0);
  EXPECT_EQ(inverse.quantile(0), 0);
  EXPECT_GT(inverse.quantile(1e-30), 0);
  EXPECT_EQ(inverse.quantile(1), infinity);

  const Transformed rectified(
      Normal<double>(), [](double x) { return std::max(x, 0.0); }, Monotone::increasing);
  EXPECT_EQ(rectified.cdf(-1e-300), 0);
  EXPECT_DOUBLE_EQ(rectified.cdf(0), 0.5);
  EXPECT_EQ(rectified.quantile(0.3), 0);

  const Transformed negated(Range<int>(1, 6), [](int k) { return -k; }, Monotone::decreasing);
  for (int y = -6; y <= -1; ++y) {
    EXPECT_NEAR(negated.cdf(y), (y + 7) / 6.0, 1e-15);
    EXPECT_EQ(negated.quantile(negated.cdf(y)), y);
    EXPECT_EQ(negated.quantile(negated.cdf(y) - 0.1), y);
  }
}

TEST(Transformed, BoxMullerHasTheDensityOfTwoNormals) {
  const Transformed normals(
      Independent(Exponential<double>(0.5), Uniform<double>(-pi, pi)),
      [](const Pair& x) { return Pair{std::sqrt(x[0]) * std::cos(x[1]), std::sqrt(x[0]) * std::sin(x[1])}; },
      [](const Pair& y) {
        const double r2 = y[0] * y[0] + y[1] * y[1];
        return Preimage{Pair{r2, std::atan2(y[1], y[0])},
                        Kokkos::Array<Pair, 2>{{{2 * y[0], 2 * y[1]}, {-y[1] / r2, y[0] / r2}}}};
      });
  for (const Pair& y : {Pair{0.3, -1.2}, Pair{0, 2}, Pair{-50, 1e-3}})
    EXPECT_NEAR(normals.logpdf(y), -(y[0] * y[0] + y[1] * y[1]) / 2 - std::log(2 * pi), 1e-12);
  std::vector<double> diagonal;
  for (const Pair& y : drawn(normals, 20000)) diagonal.push_back((y[0] + y[1]) / std::numbers::sqrt2);
  EXPECT_LT(kolmogorov(diagonal, normal_cdf), 2.8);
  EXPECT_EQ(normals.base().pdf({1, 4}), 0);
}

TEST(Transformed, DeterminantsPivotAndDoNotOverflow) {
  using Matrix = Kokkos::Array<Kokkos::Array<double, 3>, 3>;
  EXPECT_NEAR(detail::log_abs_determinant(Matrix{{{0, 2, 1}, {3, -1, 2}, {4, 0, 1}}}), std::log(14), 1e-15);
  EXPECT_EQ(detail::log_abs_determinant(Matrix{{{1, 2, 3}, {2, 4, 6}, {0, 0, 1}}}), -infinity);
  EXPECT_NEAR(detail::log_abs_determinant(Matrix{{{0, 0, 1e200}, {1e200, 0, 0}, {0, 1e200, 0}}}),
              600 * std::numbers::ln10, 1e-12);
}

TEST(Rejection, ByConditionAndByChance) {
  const Rejection tail(Normal<double>(), [](double x) { return x > 1; });
  EXPECT_EQ(tail.bits(), 52);
  std::vector<double> x = drawn(tail, 20000);
  EXPECT_LT(kolmogorov(x, [](double v) { return 1 - normal_cdf(-v) / normal_cdf(-1); }), 2.8);
  std::ranges::sort(x);
  EXPECT_EQ(std::ranges::adjacent_find(x), x.end());  // no two draws retry on the same bits

  const Rejection parabola(Uniform<double>(), Square{});
  EXPECT_EQ(parabola.bits(), 106);
  EXPECT_LT(kolmogorov(drawn(parabola, 20000), [](double v) { return v * v * v; }), 2.8);
}

TEST(Rejection, EndsInAnErrorIfItCannotAccept) {
  int calls = 0;
  const auto never = [&](double /*x*/) { return ++calls < 0; };
  EXPECT_INVALID(drawn(Rejection(Uniform<double>(), never), 1),
                 "kybos::Rejection: max_attempts = 1000000, but that many proposals in a row were refused");
  EXPECT_EQ(calls, 1000000);
  EXPECT_INVALID(Rejection(Uniform<double>(), never, 0), "max_attempts = 0, but it must be positive");
  EXPECT_INVALID(drawn(Rejection(Uniform<double>(2, 2), Square{}), 1),
                 "accept(x) = 4, but it must be a probability");
}

/// A user's type with data on the host, which refuses to be drawn from.
struct Unready : Uniform<double> {
  using memory_space = Kokkos::HostSpace;
  KOKKOS_FUNCTION static void check_drawable() { detail::fail("Unready", "it is not ready"); }
};

TEST(OwnDistributions, KeepTheChecksOfWhatTheyWrap) {
  const Transformed wrapped(Independent(Normal<double>(), Rejection(Unready{}, Square{})),
                            [](const Pair& x) { return x[0]; });
  static_assert(std::is_same_v<decltype(wrapped)::memory_space, Kokkos::HostSpace>);
  EXPECT_INVALID(detail::check_drawable(wrapped), "kybos::Unready: it is not ready");

  const Array<double> items("items", 4);
  EXPECT_INVALID(detail::check_fill("rand_fill", Philox4x32(1), Transformed(Pick(items), Square{}),
                                    detail::elements_of(items)),
                 "the destination overlaps the View that is picked from");
}

/// A fill on each instruction set, against addressed draws in a kernel.
template <class D>
void expect_verbs_agree(const D& distribution, unsigned n) {
  const Philox4x32 rng = rand_skip(Philox4x32(42), Bits<bool>(), 3);
  const Array<typename D::result_type> addressed("addressed", n);
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(unsigned i) { addressed(i) = rand_at(rng, distribution, i); });
  for_each_instruction_set(
      [&] { EXPECT_TRUE(same_bits(filled(rng, distribution, n), to_vector(addressed))); });
}

void expect_lambdas_to_work_in_kernels() {
  // Among this many floats a few are refined, which the vector kernel leaves to scalar code.
  const Transformed widened(Normal<float>(), KOKKOS_LAMBDA(float x) { return 2 * double{x}; });
  expect_verbs_agree(Transformed(widened, Square{}), 200000);

  const FromQuantile root(KOKKOS_LAMBDA(double u) { return Kokkos::sqrt(u); });
  const FromCdf square(KOKKOS_LAMBDA(double x) { return Kokkos::sqrt(x); }, 0, 1);
  const Rejection ordered(Independent(root, square), KOKKOS_LAMBDA(const Pair& x) { return x[0] < x[1]; });
  expect_verbs_agree(Transformed(ordered, KOKKOS_LAMBDA(const Pair& x) { return x[1] - x[0]; }), 600);

  const Array<double> values("values", 3);
  Kokkos::parallel_for(
      1, KOKKOS_LAMBDA(int /*i*/) {
        const Transformed made_here(Uniform<double>(), Square{}, BothRoots{}, Monotone::increasing);
        values(0) = made_here.pdf(0.25);
        values(1) = made_here.cdf(0.25);
        values(2) = made_here.quantile(0.5);
      });
  EXPECT_EQ(to_vector(values), (std::vector{1.0, 0.5, 0.25}));
}

TEST(OwnDistributions, WorkInKernelsAndFills) { expect_lambdas_to_work_in_kernels(); }

}  // namespace
}  // namespace kybos::test::own
