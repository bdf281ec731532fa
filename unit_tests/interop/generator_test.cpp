#include <kybos/interop/random_generator.hpp>

#include <Kokkos_Random.hpp>

#include "support.hpp"

namespace kybos::test {
namespace {

using Adapter = RandomGenerator<Host>;

static_assert(!std::is_copy_constructible_v<Adapter> && std::is_nothrow_move_constructible_v<Adapter>);
static_assert(Adapter::MAX_RAND == Kokkos::Random_XorShift64<Host>::MAX_RAND &&
              Adapter::MAX_URAND == Kokkos::Random_XorShift64<Host>::MAX_URAND);

TEST(RandomGenerator, MakesOneKybosDrawForEachCall) {
  constexpr auto least = std::numeric_limits<int64_t>::min();
  Adapter a(Philox4x32(5));
  StatefulRNG g(Philox4x32(5));
  for (int round = 0; round < 100; ++round) {
    ASSERT_EQ(a.urand(), g(Bits<uint32_t>()));
    ASSERT_EQ(a.urand(10), g(Range<uint32_t>(0, 9)));
    ASSERT_EQ(a.urand(7, 4'000'000'000), g(Range<uint32_t>(7, 3'999'999'999)));
    ASSERT_EQ(a.urand64(), g(Bits<uint64_t>()));
    ASSERT_EQ(a.urand64(3), g(Range<uint64_t>(0, 2)));
    ASSERT_EQ(a.urand64(9, ones), g(Range<uint64_t>(9, ones - 1)));
    ASSERT_EQ(a.rand(), static_cast<int>(g(Bits<uint32_t>()) >> 1));
    ASSERT_EQ(a.rand(1), g(Range<int>(0, 0)));
    ASSERT_EQ(a.rand(-2'000'000'000, 2'000'000'000), g(Range<int>(-2'000'000'000, 1'999'999'999)));
    ASSERT_EQ(a.rand64(), static_cast<int64_t>(g(Bits<uint64_t>()) >> 1));
    ASSERT_EQ(a.rand64(6), g(Range<int64_t>(0, 5)));
    ASSERT_EQ(a.rand64(least, 5), g(Range<int64_t>(least, 4)));
    ASSERT_EQ(a.frand(), g(UniformOpen<float>()));
    ASSERT_EQ(a.frand(3), 3 * g(UniformOpen<float>()));
    ASSERT_EQ(a.frand(0.1F, 0.7F), g(Uniform<float>(0.1F, 0.7F)));
    ASSERT_EQ(a.drand(), g(UniformOpen<double>()));
    ASSERT_EQ(a.drand(-3), -3 * g(UniformOpen<double>()));
    ASSERT_EQ(a.drand(-1, 2), g(Uniform<double>(-1, 2)));
    ASSERT_EQ(a.drand(2, 1), -g(Uniform<double>(-2, -1)));
    ASSERT_EQ(a.normal(), g(Normal<double>()));
    ASSERT_EQ(a.normal(4), g(Normal<double>(4, 1)));
    ASSERT_EQ(a.normal(4, 2), g(Normal<double>(4, 2)));
    ASSERT_EQ(a(Poisson(3.5)), g(Poisson(3.5)));
  }
  EXPECT_EQ(a.generator(), g.generator());
}

TEST(RandomGenerator, KeepsRealsOffBothEnds) {
  const std::vector<uint64_t> words = filled(Philox4x32(1), Bits<uint64_t>(), 1 << 21);
  for (const uint64_t extreme : {uint64_t{0}, ones}) {
    // Finds 24 such bits in a row.
    int64_t at = 0;
    while ((words.at(at / 40) ^ extreme) << (at % 40) >> 40 != 0) ++at;
    const Philox4x32 rng(1, Position{at / 40 * 64 + at % 40});
    for (const float u : {Adapter(rng).frand(), Adapter(rng).frand(1), Adapter(rng).frand(0, 7.3F) / 7.3F})
      EXPECT_TRUE(u > 0 && u < 1 && std::min(u, 1 - u) < 2e-7F) << u;
  }
}

template <class T>
void expect_kokkos_rand() {
  using Rand = Kokkos::rand<Adapter, T>;
  Adapter a(7);
  const auto most = static_cast<double>(Rand::max());
  constexpr int trials = 8000;
  int upper[3] = {};
  for (int i = 0; i < trials; ++i) {
    const auto any = static_cast<double>(Rand::draw(a));
    const auto below = static_cast<double>(Rand::draw(a, 10));
    const auto between = static_cast<double>(Rand::draw(a, 20, 24));
    ASSERT_TRUE(any >= 0 && any <= most && below >= 0 && below < 10 && between >= 20 && between < 24);
    upper[0] += any > most / 2 ? 1 : 0;
    upper[1] += below >= 5 ? 1 : 0;
    upper[2] += between >= 22 ? 1 : 0;
  }
  for (const int count : upper) EXPECT_NEAR(count, trials / 2.0, count_tolerance(trials, 0.5));
}

TEST(RandomGenerator, ServesKokkosRand) {
  expect_kokkos_rand<short>();
  expect_kokkos_rand<int>();
  expect_kokkos_rand<unsigned>();
  expect_kokkos_rand<long>();
  expect_kokkos_rand<unsigned long>();
  expect_kokkos_rand<long long>();
  expect_kokkos_rand<unsigned long long>();
  expect_kokkos_rand<float>();
  expect_kokkos_rand<double>();

  Adapter a(Philox4x32(5));
  const auto z = Kokkos::rand<Adapter, Kokkos::complex<double>>::draw(a);
  EXPECT_EQ((std::vector{z.real(), z.imag()}), chained(Philox4x32(5), UniformOpen<double>(), 2));
}

TEST(RandomGenerator, RefusesBadArgumentsBeforeItAdvances) {
  Adapter a(Philox4x32(5));
  EXPECT_INVALID(a.urand(0), "kybos::urand: end = 0, but the range is empty");
  EXPECT_INVALID(a.rand(-3), "kybos::rand: end = -3");
  EXPECT_INVALID(a.rand64(4, 4), "kybos::rand64: end = 4");
  EXPECT_INVALID(a.drand(std::nan("")), "must be finite");
  EXPECT_INVALID(a.normal(0, -1), "sigma = -1");
  EXPECT_EQ(a.generator(), Philox4x32(5));
  EXPECT_EXHAUSTED(Adapter().drand(), "never seeded");
}

}  // namespace
}  // namespace kybos::test
