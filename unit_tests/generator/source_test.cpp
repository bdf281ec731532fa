// Fixed consumption and the private streams.
#include <set>

#include "greedy.hpp"
#include "support.hpp"

namespace kybos::test {
namespace {

/// Skips its one fixed bit and `skipped` private ones, then returns the next 64.
struct PrivateWord {
  using result_type = uint64_t;
  int skipped;

  KOKKOS_FUNCTION static int bits() { return 1; }

  template <class Source>
  KOKKOS_FUNCTION uint64_t sample(Source& source) const {
    source.take(1);
    for (int left = skipped; left > 0; left -= 64) source.take(detail::smaller(left, 64));
    return source.take(64);
  }
};

KYBOS_GENERATOR_SUITE(PrivateStream, AllShapes);

TYPED_TEST(PrivateStream, RepeatsNothing) {
  using G = TypeParam;
  std::vector<G> origins{G(1), G(1, Position{1}), G(2), near_end<G>(1),
                         G(42, Position(near_end<G>(1).position().words()[0] / 2))};
  if constexpr (G::Core::has_streams) {
    origins.insert(origins.end(), G(G(1).key(), Position{0}, StreamNumber{1}));
    origins.insert(origins.end(), G(1, Position(uint128_t{1} << 64)));
  }
  if constexpr (G::Core::capacity_log2 > 128)
    origins.insert(origins.end(), G(1, Position(Words<uint64_t, 3>{0, 0, 1})));

  constexpr int words = 40;
  std::set<uint64_t> seen;
  for (const G& rng : {G(1), subrng(G(1), 0), subrng(G(1), 3), splitrng_at(G(1), 0)}) {
    for (const uint64_t word : chained(rng, Bits<uint64_t>(), words)) seen.insert(word);
  }
  for (const G& rng : origins) {
    for (int i = 0; i < words; ++i) seen.insert(rand_at(rng, PrivateWord{64 * i}, 0));
  }
  EXPECT_EQ(seen.size(), (4 + origins.size()) * words);
}

TYPED_TEST(PrivateStream, IsOneRunOfBits) {
  const TypeParam rng(5, Position{77});
  for (int skipped = 0; skipped < 1200; skipped += 37) {
    const uint128_t pair = uint128_t{rand_at(rng, PrivateWord{skipped / 64 * 64}, 0)} << 64 |
                           rand_at(rng, PrivateWord{skipped / 64 * 64 + 64}, 0);
    ASSERT_EQ(rand_at(rng, PrivateWord{skipped}, 0), static_cast<uint64_t>(pair >> (64 - skipped % 64)));
  }
}

TEST(Source, ConsumesItsFixedPartHoweverMuchIsRead) {
  const Philox4x32 rng(3);
  for (const int reads : {0, 1, 2, 50})
    EXPECT_EQ(rand_next(rng, Greedy{100, reads, 50}).rng.position(), Position{100});
  EXPECT_EQ(rand_at(rng, Greedy{64, 1, 32}, 1), rand_at(rng, Bits<uint32_t>(), 2));
}

/// The part reads more than its own fixed bits, and must not get those of the word after it.
struct PartThenWord {
  using result_type = uint32_t;
  Greedy part;

  KOKKOS_FUNCTION int bits() const { return part.bits() + 32; }

  template <class Source>
  KOKKOS_FUNCTION uint32_t sample(Source& source) const {
    source(part);
    return source(Bits<uint32_t>());
  }
};

TEST(Source, GivesEachPartItsOwnBits) {
  const Philox4x32 rng(3);
  for (const int reads : {0, 1, 4, 9})
    EXPECT_EQ(rand_at(rng, PartThenWord{{32, reads, 8}}, 0), rand_at(rng, Bits<uint32_t>(), 1));
}

/// A normal above 1, by rejection: most of its proposals are private.
struct NormalTail {
  using result_type = double;
  KOKKOS_FUNCTION static int bits() { return Normal<double>::bits(); }

  template <class Source>
  KOKKOS_FUNCTION double sample(Source& source) const {
    double x = 0;
    while (x <= 1) x = source(Normal<double>());
    return x;
  }
};

TEST(Source, ServesARejectionSampler) {
  const std::vector<double> values = filled(Philox4x32(8), NormalTail(), 100000);
  EXPECT_EQ(values[99999], rand_at(Philox4x32(8), NormalTail(), 99999));
  EXPECT_EQ(std::set<double>(values.begin(), values.end()).size(), values.size());
  EXPECT_LT(
      kolmogorov(values,
                 [](double x) { return 1 - std::erfc(x / std::sqrt(2.0)) / std::erfc(1 / std::sqrt(2.0)); }),
      2.8);
}

TEST(Source, RefusesABadDistribution) {
  EXPECT_INVALID(rand_next(Philox4x32(1), Greedy{0, 1, 8}),
                 "kybos::rand_next: the distribution's bits() = 0");
  EXPECT_INVALID(rand_next(Philox4x32(1), Greedy{100, 1, 65}), "count = 65");
}

}  // namespace
}  // namespace kybos::test
