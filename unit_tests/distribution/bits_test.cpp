#include "support.hpp"

namespace kybos::test {
namespace {

constexpr int n = 1280;

template <class T>
void expect_spelled_by_bools() {
  const Philox4x32 rng(11, Position{3});
  const std::vector<bool> bits = filled(rng, Bits<bool>(), n);
  const std::vector<T> words = filled(rng, Bits<T>(), n / detail::width<T>);
  for (std::size_t i = 0; i < n; ++i) {
    constexpr std::size_t width = detail::width<T>;
    ASSERT_EQ((words[i / width] >> (width - 1 - i % width) & 1) != 0, bits[i]) << width;
    if constexpr (!detail::is_signed<T> && width <= 64) {
      ASSERT_EQ((rand_at(rng, PackedBits<T>(), i / width) >> (i % width) & 1) != 0, bits[i]) << width;
    }
  }
}

TEST(Bits, AllWidthsReadOneStream) {
  expect_spelled_by_bools<std::int8_t>();
  expect_spelled_by_bools<std::uint8_t>();
  expect_spelled_by_bools<std::uint16_t>();
  expect_spelled_by_bools<uint32_t>();
  expect_spelled_by_bools<int64_t>();
  expect_spelled_by_bools<uint64_t>();
  expect_spelled_by_bools<int128_t>();
}

TEST(UnicodeScalar, StepsOverTheSurrogates) {
  const UnicodeScalar scalars;
  EXPECT_EQ(from_bits(scalars, 0), U'\0');
  EXPECT_EQ(from_bits(scalars, ones), U'\U0010FFFF');
  EXPECT_EQ(scalars[0xD7FF], U'\uD7FF');
  EXPECT_EQ(scalars[0xD800], U'\uE000');
}

}  // namespace
}  // namespace kybos::test
