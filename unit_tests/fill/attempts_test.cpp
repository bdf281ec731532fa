// A fill retries its rejected draws together, from blocks that it makes across their private streams.
#include <span>

#include "support.hpp"

namespace kybos::test {
namespace {

template <class G, class D>
void expect_retries_agree(const G& rng, const D& distribution) {
  const auto expected = chained(rng, distribution, 5003);
  for_each_instruction_set([&] {
    auto values = expected;
    std::fill(values.begin(), values.end(), 0);
    static_cast<void>(rand_fill(serial, rng, distribution, values));
    EXPECT_TRUE(same_bits(values, expected)) << to_string(rng.position());
  });
}

KYBOS_GENERATOR_SUITE(RetriedFill, AllShapes);

TYPED_TEST(RetriedFill, EqualsSingleDraws) {
  using G = TypeParam;
  // Screened with five fields, whose attempts span blocks; and unscreened, with half of the attempts
  // rejected.
  for (const Beta<float> beta : {Beta<float>(0.1F, 1.1F), Beta<float>(0.99F, 0.99F)}) {
    expect_retries_agree(G(7, Position{5}), beta);
    expect_retries_agree(near_end<G>(5003 * static_cast<uint64_t>(beta.bits())), beta);
    if constexpr (G::Core::has_streams) {  // the private key changes on the way
      expect_retries_agree(G(G(7).key(), Position((uint128_t{1} << 64) - 300007), StreamNumber{9}), beta);
    }
  }
}

/// Reads what a draw would, and counts the reads past its fixed bits.
struct CountingSource {
  StatefulRNG<Philox4x32>& g;
  int bits = 0;

  KOKKOS_FUNCTION uint64_t take(int count) {
    bits += count;
    return g() >> (64 - count);
  }
};

TEST(Attempts, SeldomNeedThePrivateStream) {
  StatefulRNG g(Philox4x32(1));
  const auto share = [&](const auto& distribution) {
    int private_draws = 0;
    for (int i = 0; i < 100000; ++i) {
      CountingSource source{g};
      static_cast<void>(distribution.sample(source));
      private_draws += source.bits > distribution.bits() ? 1 : 0;
    }
    return private_draws / 100000.0;
  };
  EXPECT_LT(share(Gamma<double>(1.001, 1)), 0.07);
  EXPECT_LT(share(Gamma<double>(100, 1)), 0.001);
  EXPECT_LT(share(VonMises<double>(0, 1e300)), 0.35);
  EXPECT_LT(share(MaxwellJuttner<double>(0.7)), 0.3);
  EXPECT_LT(share(GeometricTrials(0.001)), 0.008);
  EXPECT_EQ(share(Poisson(10)), 0);
}

/// With screening, a draw that fails on its first 12 test bits may still stand, with the value of its normal.
TEST(Attempts, AreSettledByTheRestOfAScreenedTest) {
  const Gamma<double> gamma(2.5, 1);
  constexpr uint64_t normal = 0xD000000000000;  // 0.887, where the chance of rejection is 9.34 / 4096
  const auto draw = [&](uint64_t test, uint64_t rest) {
    Scripted source{{normal << 12 | test, rest, rest}};
    return source(gamma);
  };
  const double kept = draw(0, 0);
  EXPECT_EQ(draw(4086, uint64_t{1} << 51), kept);
  EXPECT_NE(draw(4086, (uint64_t{1} << 51) | (0xF0ULL << 32)), kept);
}

}  // namespace
}  // namespace kybos::test
