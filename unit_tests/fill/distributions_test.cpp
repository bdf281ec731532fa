#include <span>

#include "every_distribution.hpp"
#include "routes.hpp"

namespace kybos::test {
namespace {

TEST(Fill, OfEveryDistributionEqualsSingleDraws) {
  std::mt19937 random(11);
  for_each_distribution([&](const std::string& name, const auto& distribution) {
    SCOPED_TRACE(name);
    for (int phase = 0; phase < 8; ++phase) {
      const Philox4x32 rng(random(), Position(8 * (random() % 40) + static_cast<unsigned>(phase)));
      expect_all_routes_agree(rng, distribution,
                              phase == 3 ? 150001 : 600 + static_cast<int64_t>(random() % 200));
    }
  });
}

TEST(Fill, TakesDrawsLongerThanItsBuffer) {
  for (const int bits : {20011, 24576, 24577, 200003})
    expect_all_routes_agree(Philox4x32(1, Position{5}), Greedy{bits, 500, 61}, 21);
}

/// A share this large is written past the caches; pieces of it are not.
template <class D>
void expect_large_fill_equals_pieces(const D& distribution) {
  using T = typename D::result_type;
  const int64_t n = detail::streaming_bytes / int64_t{sizeof(T)} + 12345;
  // It starts inside a cache line, and the counter's low word wraps half way.
  const Philox4x32 rng(1, Position{(int64_t{128} << 32) - n * distribution.bits() / 2});
  std::vector<T> expected(static_cast<std::size_t>(n) + 4);
  StatefulRNG g(rng);
  for (int64_t i = 0; i < n; i += 100000)
    rand_fill(serial, g, distribution, std::span(&expected[3] + i, std::min<int64_t>(100000, n - i)));
  for_each_instruction_set([&] {
    std::vector<T> values(expected.size());
    EXPECT_EQ(rand_fill(serial, rng, distribution, std::span(&values[3], n)), g.generator());
    EXPECT_TRUE(same_bits(values, expected));
  });
}

TEST(Fill, OfALargeArrayEqualsItsPieces) {
  expect_large_fill_equals_pieces(Normal<float>());
  expect_large_fill_equals_pieces(Normal<Kokkos::complex<double>>());
  expect_large_fill_equals_pieces(Bits<std::uint8_t>());
  expect_large_fill_equals_pieces(Pick({1.5, 2.5, 3.5}));
}

/// It inherits a Normal's members, but must not be filled as one.
struct HalfNormal : Normal<double> {
  template <class Source>
  KOKKOS_FUNCTION double sample(Source& source) const {
    return Kokkos::abs(Normal<double>::sample(source));
  }
};

TEST(Fill, UsesTheSampleOfADerivedClass) { expect_all_routes_agree(Philox4x32(1), HalfNormal(), 1000); }

TEST(InstructionSet, IsChosenByName) {
  EXPECT_EQ(instruction_set(), instruction_sets().front());
  use_instruction_set("SCALAR");
  EXPECT_EQ(instruction_set(), "scalar");
  EXPECT_INVALID(use_instruction_set("MMX"), "name = 'MMX', but this build and processor have only");
  use_instruction_set(instruction_sets().front());
}

}  // namespace
}  // namespace kybos::test
