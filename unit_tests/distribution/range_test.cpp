#include <set>

#include "support.hpp"

namespace kybos::test {
namespace {

template <class D>
auto support_of(const D& distribution) {
  const auto values = filled(Philox4x32(1), distribution, 5000);
  return std::set(values.begin(), values.end());
}

TEST(Range, TakesAnyStep) {
  EXPECT_EQ(support_of(Range<int>(1, 10, 4)), (std::set{1, 5, 9}));
  EXPECT_EQ(support_of(Range<unsigned>(10, 0, -4)), (std::set{2U, 6U, 10U}));
  EXPECT_EQ(support_of(Range('a', 'c')), (std::set{'a', 'b', 'c'}));
  EXPECT_EQ(support_of(Range<std::int8_t>(-3, 100, 1000)), (std::set<std::int8_t>{-3}));
  EXPECT_EQ(support_of(Range<int>(7, 7, -1)), std::set{7});
  EXPECT_EQ(support_of(Range<int64_t>(INT64_MAX, INT64_MIN, INT64_MIN)), (std::set<int64_t>{-1, INT64_MAX}));
  const auto bytes = support_of(Range<std::int8_t>(127, -128, -5));
  EXPECT_EQ(bytes.size(), 52);
  EXPECT_EQ(*bytes.begin(), -128);
}

TEST(Range, ConsumesByItsSpan) {
  const uint128_t two_32 = uint128_t{1} << 32;
  EXPECT_EQ(Range<uint128_t>(1, two_32).bits(), 64);
  EXPECT_EQ(Range<uint128_t>(0, two_32).bits(), 128);
  EXPECT_EQ(Range<uint128_t>(1, two_32 * two_32).bits(), 128);
  EXPECT_EQ(Range<uint128_t>(0, two_32 * two_32).bits(), 192);
  EXPECT_EQ(Range<uint128_t>(0, two_32 * two_32, two_32 * 2).bits(), 64);
}

TEST(Range, HasNoModuloBias) {
  std::array<int, 10> tenths{};
  for (const int64_t value : filled(Philox4x32(2), Range<int64_t>(0, 2999999999), 1000000))
    ++tenths.at(static_cast<std::size_t>(value / 300000000));
  for (const int count : tenths) EXPECT_NEAR(count, 100000, 1800);
}

template <class T>
void expect_whole_type() {
  constexpr int n = 20000;
  constexpr auto most = static_cast<T>(~detail::Unsigned<T>{0} >> (detail::is_signed<T> ? 1 : 0));
  constexpr auto least = static_cast<T>(~most);
  for (const Range<T>& range : {Range<T>(least, most), Range<T>(most, least, -1)}) {
    EXPECT_TRUE(from_bits(range, 0) == range[0] && from_bits(range, ones) == static_cast<T>(~range[0]));
    const std::vector<T> values = filled(Philox4x32(3), range, n);
    for (int bit = 0; bit < detail::width<T>; ++bit) {
      const auto set =
          std::count_if(values.begin(), values.end(), [&](T value) { return (value >> bit & 1) != 0; });
      ASSERT_NEAR(static_cast<double>(set), n / 2.0, count_tolerance(n, 0.5))
          << "bit " << bit << " of " << detail::width<T>;
    }
  }
}

TEST(Range, SpansAWholeType) {
  expect_whole_type<std::int32_t>();
  expect_whole_type<int64_t>();
  expect_whole_type<uint64_t>();
  expect_whole_type<int128_t>();
  expect_whole_type<uint128_t>();
}

TEST(Range, RefusesWhatIsEmptyOrDoesNotFit) {
  EXPECT_INVALID(Range<int>(6, 1), "kybos::Range: last = 1, but the range is empty");
  EXPECT_INVALID(Range<int>(1, 6, -1), "with a negative step");
  EXPECT_INVALID(Range<int>(1, 6, 0), "step = 0");
  EXPECT_INVALID(Range<std::int8_t>(0, 300), "last = 300, but the range's type cannot hold it");
  EXPECT_INVALID(Range<std::size_t>(0, -1), "last = -1");
}

TEST(Grid, HoldsTheNearestNumbers) {
  EXPECT_EQ(support_of(Grid(0.0, 1.0, 11)),
            (std::set{0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0}));
  EXPECT_EQ(support_of(Grid(1.0F, -1.0F, 7)),
            (std::set{-1.0F, -2.0F / 3, -1.0F / 3, 0.0F, 1.0F / 3, 2.0F / 3, 1.0F}));
  EXPECT_EQ(support_of(Grid(-1e308, 1e308, 5)), (std::set{-1e308, -5e307, 0.0, 5e307, 1e308}));
  EXPECT_EQ(support_of(Grid(5e-324, 1e308, 3)), (std::set{5e-324, 5e307, 1e308}));
  EXPECT_EQ(support_of(Grid(0.0, 1e-323, 3)), (std::set{0.0, 5e-324, 1e-323}));
  EXPECT_EQ(support_of(Grid(2.5, 2.5, 1)), std::set{2.5});

  std::mt19937_64 random(9);
  for (int trial = 0; trial < 100000;
       ++trial) {  // these numerators are exact, so one division is the nearest
    const auto first = static_cast<double>(random() % 2000001) - 1000000;
    const auto last = static_cast<double>(random() % 2000001) - 1000000;
    const uint64_t steps = 1 + random() % 100000000;
    const uint64_t i = random() % (steps + 1);
    ASSERT_EQ(Grid(first, last, steps + 1)[i],
              (first * static_cast<double>(steps - i) + last * static_cast<double>(i)) /
                  static_cast<double>(steps));
  }
}

TEST(Grid, RefusesBadArguments) {
  EXPECT_INVALID(Grid(0.0, 1.0, 1), "kybos::Grid: count = 1");
  EXPECT_INVALID(Grid(1.0, 1.0, 0), "count = 0");
  EXPECT_INVALID(Grid(0.0, 1.0, ones), "2^53");
  EXPECT_INVALID(Grid<float>(0, NAN, 3), "last = nan");
}

TEST(Range, HasItsFunctions) {
  const Range<std::int8_t> down(127, -128, -5);  // 52 values, the least of them -128
  EXPECT_EQ(down.pmf(-123), 1.0 / 52);
  EXPECT_EQ(down.pmf(-124), 0);
  EXPECT_EQ(down.pmf(132), 0);
  EXPECT_DOUBLE_EQ(down.logpmf(127), -std::log(52.0));
  EXPECT_EQ(down.cdf(-129), 0);
  EXPECT_EQ(down.cdf(-119), 2.0 / 52);
  EXPECT_EQ(down.cdf(1000U), 1);
  for (int x = -128; x < 127; x += 5) {
    EXPECT_EQ(down.quantile(down.cdf(x)), x);
    EXPECT_EQ(down.quantile(std::nextafter(down.cdf(x), 1.0)), x + 5);
  }
  const Range<int64_t> all(INT64_MIN, INT64_MAX);
  EXPECT_EQ(all.cdf(-1), 0.5);
  EXPECT_EQ(all.quantile(0), INT64_MIN);
  EXPECT_EQ(all.quantile(1), INT64_MAX);
  EXPECT_EQ(Range<int>(3, 3, 1000).pmf(3), 1);
  EXPECT_INVALID(down.quantile(1.5), "kybos::Range: u = 1.5");
}

}  // namespace
}  // namespace kybos::test
