#include "support.hpp"

namespace kybos::test {
namespace {

using detail::Wide;

/// Limbs that carry often.
Wide<3> awkward(std::mt19937_64& random) {
  Wide<3> value;
  for (auto& limb : value.limbs) limb = std::array<uint64_t, 4>{0, 1, ones, random()}.at(random() % 4);
  return value;
}

template <int N>
uint64_t modulo(const Wide<N>& value, uint64_t prime) {
  uint128_t rest = 0;
  for (int i = N - 1; i >= 0; --i) rest = (rest << 64 | value.limbs[i]) % prime;
  return static_cast<uint64_t>(rest);
}

TEST(Wide, ArithmeticAgreesModuloAPrime) {
  constexpr uint64_t prime = (uint64_t{1} << 61) - 1;
  std::mt19937_64 random(1);
  for (int i = 0; i < 10000; ++i) {
    const Wide<3> a = awkward(random);
    const Wide<3> b = awkward(random);
    const Wide<3> c = awkward(random);
    const uint128_t x = modulo(a, prime);
    ASSERT_EQ(modulo(Wide<4>(a) + Wide<4>(b), prime), (x + modulo(b, prime)) % prime);
    ASSERT_EQ(modulo(multiply_add(a, b, c), prime), (x * modulo(b, prime) + modulo(c, prime)) % prime);
    ASSERT_EQ(a + b - b, a);
    ASSERT_EQ(a < b, (Wide<4>(a) - Wide<4>(b)).limbs[3] != 0);
  }
}

TEST(Wide, PrintsInDecimal) {
  EXPECT_EQ(detail::decimal(Wide<3>()), "0");
  EXPECT_EQ(detail::decimal(Wide<3>::power_of_two(136)), "87112285931760246646623899502532662132736");
}

}  // namespace
}  // namespace kybos::test
