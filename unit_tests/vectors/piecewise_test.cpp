#include <kybos/sampling/piecewise.hpp>

#include "fill/routes.hpp"
#include "vectors/draws.hpp"

namespace kybos::test {
namespace {

template <class T = double>
auto steps(const std::vector<T>& edges, const Doubles& densities) {
  return PiecewiseConstant(serial, edges, densities);
}

template <class T = double>
auto ramps(const std::vector<T>& edges, const Doubles& densities) {
  return PiecewiseLinear(serial, edges, densities);
}

TEST(Piecewise, ConstantFunctionsAreTheClosedForms) {
  // The areas are 0, 2, 0, 0, 6 and 0.
  const auto table = steps({-3, -1, 0, 2, 2, 4, 9}, {0, 2, 0, 100, 3, 0});
  EXPECT_EQ(table.pieces(), 6);
  const double rows[][3] = {{-infinity, 0, 0}, {-2, 0, 0},   {-1, 0.25, 0},    {-0.5, 0.25, 0.125},
                            {0, 0, 0.25},      {1, 0, 0.25}, {2, 0.375, 0.25}, {3, 0.375, 0.625},
                            {4, 0, 1},         {9, 0, 1},    {infinity, 0, 1}};
  for (const auto& [x, pdf, cdf] : rows) {
    EXPECT_DOUBLE_EQ(table.pdf(x), pdf) << x;
    EXPECT_DOUBLE_EQ(table.logpdf(x), std::log(pdf)) << x;
    EXPECT_DOUBLE_EQ(table.cdf(x), cdf) << x;
  }
  const double levels[][2] = {{0, -1},    {1e-300, -1}, {0.125, -0.5}, {0.25, 0}, {0.25 + 0x1p-54, 2},
                              {0.625, 3}, {1, 4}};
  for (const auto& [u, x] : levels) EXPECT_DOUBLE_EQ(table.quantile(u), x) << u;
  EXPECT_TRUE(std::isnan(table.pdf(NAN)) && std::isnan(table.logpdf(NAN)) && std::isnan(table.cdf(NAN)));
}

TEST(Piecewise, LinearFunctionsAreTheClosedForms) {
  // It rises from 0, jumps down, stays, jumps to 0, and at last falls. The areas are 4, 0, 1, 0, 0, 0 and 3.
  const auto table = ramps({0, 2, 2, 3, 3, 5, 5, 7}, {0, 4, 1, 1, 0, 0, 2, 1});
  const double rows[][3] = {{-1, 0, 0}, {0, 0, 0}, {1e-8, 2e-8, 1e-16}, {1, 2, 1}, {2, 1, 4}, {2.5, 1, 4.5},
                            {4, 0, 5},  {5, 2, 5}, {6, 1.5, 6.75},      {7, 1, 8}, {8, 0, 8}};
  for (const auto& [x, height, area] : rows) {
    EXPECT_DOUBLE_EQ(table.pdf(x), height / 8) << x;
    EXPECT_DOUBLE_EQ(table.cdf(x), area / 8) << x;
    if (height > 0 && area != 5) {
      EXPECT_DOUBLE_EQ(table.quantile(area / 8), x);
    }
  }
  EXPECT_EQ(table.quantile(0.625), 3);
  // A slope that a textbook formula would divide by.
  EXPECT_NEAR(ramps({0, 1}, {1, 1 + 1e-15}).quantile(0.25), 0.25, 3e-16);
}

TEST(Piecewise, DrawsFollowTheDensityAndInvertTheirBits) {
  const auto table = ramps({0, 2, 2, 3, 3, 5, 5, 7}, {0, 4, 1, 1, 0, 0, 2, 1});
  const Doubles draws = host_draws(table, 100000);
  EXPECT_LT(
      kolmogorov(draws,
                 [](double x) {
                   return (x < 2 ? x * x : x < 5 ? 2 + std::min(x, 3.0) : 9 - (9 - x) * (9 - x) / 4) / 8;
                 }),
      2.8);
  const Doubles levels = host_draws(Uniform<double>(), 1000);
  for (std::size_t i = 0; i < levels.size(); ++i) ASSERT_NEAR(table.cdf(draws[i]), levels[i], 1e-15);
  for (const double x : draws) ASSERT_GT(table.pdf(x), 0) << x;

  const auto flat = host_draws(steps<float>({-3, -1, 0, 2, 4}, {0, 2, 0, 3}), 100000);
  EXPECT_LT(kolmogorov(flat, [](double x) { return x < 2 ? (1 + std::min(x, 0.0)) / 4 : 0.375 * x - 0.5; }),
            2.8);
}

template <class T>
void expect_ends_in_support() {
  using Limits = std::numeric_limits<T>;
  const T least = Limits::denorm_min();
  const T pairs[][2] = {{-1, 0},
                        {0, 1},
                        {-3, -2},
                        {1, 1 + Limits::epsilon()},
                        {0, least},
                        {-least, 0},
                        {least, 4 * least},
                        {-Limits::max(), Limits::max()},
                        {-Limits::max(), least},
                        {0, Limits::max()}};
  for (const auto& [low, high] : pairs) {
    for (const uint64_t bits : {uint64_t{0}, uint64_t{1} << 52, ones}) {
      for (const T x :
           {from_bits(steps<T>({low, low, high, high}, {1, 1, 1}), bits),
            from_bits(ramps<T>({low, high}, {0, 1}), bits), from_bits(ramps<T>({low, high}, {1, 0}), bits)})
        EXPECT_TRUE(x >= low && x < high) << x << " from " << low << " to " << high;
    }
  }
  // Two values, equally often, on either side of 0.
  for (const T low : {T{1}, -1 - 2 * Limits::epsilon()}) {
    const auto draws = host_draws(steps<T>({low, low + 2 * Limits::epsilon()}, {1}), 10000);
    EXPECT_NEAR(static_cast<double>(std::count(draws.begin(), draws.end(), low)), 5000,
                count_tolerance(1e4, 0.5));
  }
}

TEST(Piecewise, ExtremeBitsStayInTheSupport) {
  expect_ends_in_support<float>();
  expect_ends_in_support<double>();
}

TEST(Piecewise, AreasMayOverflowAndUnderflow) {
  const auto huge = steps({-1.5e308, 1e308, 1.5e308}, {1e308, 1.25e308});
  EXPECT_DOUBLE_EQ(huge.cdf(1e308), 0.8);
  EXPECT_NEAR(huge.cdf(0), 0.48, 1e-15);
  EXPECT_NEAR(huge.quantile(0.64), 0.5e308, 1e293);
  EXPECT_NEAR(huge.logpdf(0), std::log(0.32) - std::log(1e308), 1e-12);
  EXPECT_LT(kolmogorov(host_draws(huge, 10000),
                       [](double x) { return x < 1e308 ? 0.48 + x / 1e308 * 0.32 : 0.4 + x / 1e308 * 0.4; }),
            2.8);

  const auto tiny = steps({0, 5e-324, 1e-323}, {5e-324, 1e-323});
  EXPECT_NEAR(tiny.cdf(5e-324), 1.0 / 3, 2e-16);
  EXPECT_EQ(tiny.pdf(0), infinity);
  EXPECT_NEAR(tiny.logpdf(0), 1074 * std::log(2.0) - std::log(3.0), 1e-12);

  // A spike and a plain with equal areas, and a tail too thin to be drawn.
  const auto mixed = steps({0, 0x1p-1000, 0x1p1000, 0x1p1001}, {0x1p1000, 0x1p-1000, 0x1p-1074});
  EXPECT_DOUBLE_EQ(mixed.cdf(0x1p-1000), 0.5);
  EXPECT_NEAR(mixed.logpdf(0x1.8p1000), -1075 * std::log(2.0), 1e-12);
  EXPECT_EQ(mixed.quantile(1), 0x1p1001);
  EXPECT_NEAR(ramps({0, 1}, {1e-300, 1e300}).logpdf(0), std::log(2.0) - 600 * std::log(10.0), 1e-12);
}

TEST(Piecewise, AllRoutesAgree) {
  for (const int n : {4, 30000}) {
    Doubles edges = host_draws(Normal<double>(), n);
    std::sort(edges.begin(), edges.end());
    Doubles densities = host_draws(Uniform<double>(-1, 3), n);
    for (double& density : densities) density = std::max(density, 0.0);
    const PiecewiseLinear linear(to_array(edges), to_array(densities));
    ASSERT_TRUE(same_bits(filled(Philox4x32(42), linear, 5003), host_draws(ramps(edges, densities), 5003)));
    if constexpr (detail::can_access<Host, Exec::memory_space>)
      expect_all_routes_agree(Philox4x32(1, Position{5}), linear, 3001);

    const std::vector<float> narrow(edges.begin(), edges.end());
    expect_fills_match_single_draws(ramps(narrow, densities), 3001);
    densities.pop_back();
    expect_fills_match_single_draws(steps(narrow, densities), 3001);
    expect_fills_match_single_draws(steps(edges, densities), 3001);
  }
}

TEST(Piecewise, ErrorsNameTheFirstBadIndex) {
  EXPECT_INVALID(steps({0, 2, 1, 0}, {1, 1, 1}),
                 "kybos::PiecewiseConstant: edges[2] = 1, but it must not be below the one before");
  EXPECT_INVALID(steps({0, NAN, 1, 0}, {1, 1, -1}), "edges[1] = nan, but it must be finite");
  EXPECT_INVALID(steps({0, 1, -infinity}, {1, 1}), "edges[2] = -inf, but it must be finite");
  EXPECT_INVALID(ramps({0, 1, 2, 1}, {1, -0.1, NAN, 1}),
                 "kybos::PiecewiseLinear: densities[1] = -0.1, but it must be finite and not negative");
  EXPECT_INVALID(ramps({0, 1}, {1, infinity}), "densities[1] = inf");
  EXPECT_INVALID(steps({0, 1, 1}, {0, 1}), "no piece has both a positive width and a positive density");
  EXPECT_INVALID(steps({0}, {}), "the number of edges = 1, but it must be at least 2");
  EXPECT_INVALID(steps({0, 1}, {1, 1}), "the number of densities = 2, but it must be one less than");
  EXPECT_INVALID(ramps({0, 1}, {1}), "the number of densities = 1, but it must be the number of edges");
  EXPECT_INVALID(ramps({0, 1}, {1, 1}).quantile(1.5), "u = 1.5, but it must be from 0 to 1");
  EXPECT_INVALID(host_draws(PiecewiseLinear<double, Kokkos::HostSpace>(), 1), "the table was never built");

  Doubles many(50000, 1);
  many[40000] = many[20000] = 0.5;
  EXPECT_INVALID(PiecewiseLinear(Exec(), to_array(many), to_array(many)), "edges[20000] = 0.5");
}

}  // namespace
}  // namespace kybos::test
