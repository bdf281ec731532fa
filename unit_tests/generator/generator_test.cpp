#include "support.hpp"

namespace kybos::test {
namespace {

static_assert(!std::is_constructible_v<Philox4x32, int, int>, "(seed, rank) must not compile");
static_assert(!std::is_constructible_v<Philox4x32, double> && !std::is_convertible_v<int, Philox4x32>);
static_assert(sizeof(Philox4x32) == 32);

KYBOS_GENERATOR_SUITE(EveryGenerator, AllGenerators);

TYPED_TEST(EveryGenerator, IsAValue) {
  using G = TypeParam;
  static_assert(std::is_trivially_copyable_v<G>);
  const G rng(42);
  const auto [value, next] = rand_next(rng, Bits<uint64_t>());
  EXPECT_EQ(rand_next(rng, Bits<uint64_t>()).value, value);
  EXPECT_EQ(rng.position(), Position{0});
  EXPECT_EQ(next.position(), Position{64});
  EXPECT_NE(next, rng);
  EXPECT_NE(G(43), rng);
  EXPECT_EQ(G(next.key(), next.position()), next);
}

TYPED_TEST(EveryGenerator, EndsAtItsCapacity) {
  using G = TypeParam;
  const auto last = rand_next(near_end<G>(64), Bits<uint64_t>());
  EXPECT_EQ(last.rng.position(), G::capacity());
  EXPECT_EQ(rand_skip(last.rng, Bits<bool>(), 0), last.rng);
  EXPECT_EQ(subrng(last.rng, 1), subrng(G(42), 1));
  EXPECT_EXHAUSTED(rand_next(last.rng, Bits<bool>()), "kybos::rand_next: the stream has too few bits left");
  EXPECT_EXHAUSTED(rand_next(near_end<G>(63), Bits<uint64_t>()), "too few bits");
  EXPECT_EXHAUSTED(rand_at(near_end<G>(127), Bits<uint64_t>(), 1), "kybos::rand_at");
  EXPECT_EXHAUSTED(rand_skip(near_end<G>(127), Bits<uint64_t>(), 2), "kybos::rand_skip");
  auto beyond = G::capacity().words();
  ++beyond[0];
  EXPECT_INVALID(G(1, Position(beyond)), "the stream is not that long");
}

TEST(Generator, HasTheCapacitiesOfTheLaw) {
  EXPECT_EQ(Philox2x32::capacity(), Position(uint64_t{1} << 62));
  EXPECT_EQ(Threefry2x32::capacity(), Position(uint64_t{1} << 62));
  EXPECT_EQ(Philox4x32::capacity(), Position(uint128_t{1} << 71));
  EXPECT_EQ(Threefry2x64::capacity(), Position(uint128_t{1} << 71));
  EXPECT_EQ(ChaCha12::capacity(), Position(uint128_t{1} << 73));
  EXPECT_EQ(Philox4x64::capacity(), Position(Words<uint64_t, 3>{0, 0, 256}));
}

TEST(Generator, TakesItsSeedUnmixed) {
  EXPECT_EQ(Philox4x32(0x0123456789ABCDEF).key(), (Philox4x32::Key{0x89ABCDEF, 0x01234567}));
  EXPECT_EQ(Threefry4x64(uint128_t{7} << 64 | 9).key(), (Threefry4x64::Key{9, 7, 0, 0}));
  EXPECT_EQ(Philox2x32(0xFFFFFFFF).key()[0], 0xFFFFFFFF);
  EXPECT_INVALID(Philox4x32(-1), "kybos::Philox4x32: seed = -1, but it must not be negative");
  EXPECT_INVALID(Philox2x32(0x100000000), "seed = 4294967296, but it must fit the 32-bit key");
  EXPECT_INVALID(Philox4x32(uint128_t{1} << 64), "seed = 18446744073709551616");
  EXPECT_INVALID(Philox2x32(Philox2x32::Key{1}, Position{0}, StreamNumber{1}), "no room");
}

TEST(Generator, IsUselessUntilSeeded) {
  Philox4x32 zeroed(1);
  std::memset(static_cast<void*>(&zeroed), 0, sizeof zeroed);
  for (const Philox4x32& rng : {Philox4x32(), zeroed, to_vector(Array<Philox4x32>("slots", 1))[0]}) {
    EXPECT_FALSE(rng.is_seeded());
    EXPECT_EQ(rng.position(), Philox4x32::capacity());
    EXPECT_EXHAUSTED(rand_next(rng, Bits<bool>()), "never seeded");
    EXPECT_EXHAUSTED(StatefulRNG(rng)(Bits<bool>()), "never seeded");
    EXPECT_EXHAUSTED(subrng(rng, 1), "kybos::subrng: the generator was never seeded");
    EXPECT_EXHAUSTED(splitrng<2>(rng), "never seeded");
    EXPECT_EXHAUSTED(streams_next(rng), "never seeded");
  }
  EXPECT_EXHAUSTED(Streams<Philox4x32>()(1), "never seeded");
}

TEST(Generator, SkipsAnyDistance) {
  const Philox4x32 rng(7, Position{5});
  const uint128_t far = uint128_t{1} << 65;
  EXPECT_EQ(rand_skip(rng, Normal<double>(), far).position(), Position(far * 52 + 5));
  EXPECT_EQ(rand_at(rng, Normal<double>(), far),
            rand_next(rand_skip(rng, Normal<double>(), far), Normal<double>()).value);
  EXPECT_EXHAUSTED(rand_skip(rng, Bits<uint128_t>(), uint128_t{1} << 121),
                   "too few bits");  // 2^128 bits must not wrap to 0
  EXPECT_EQ(rand_skip(Philox4x64(7), Bits<uint128_t>(), uint128_t{1} << 121).position(),
            Position(Words<uint64_t, 3>{0, 0, 1}));
  EXPECT_INVALID(rand_skip(rng, Bits<int>(), -1), "kybos::rand_skip: count = -1");
  EXPECT_INVALID(rand_at(rng, Bits<int>(), -3), "kybos::rand_at: index = -3");
}

TEST(Position, ConvertsOnlyWhereItFits) {
  EXPECT_EQ(static_cast<int>(Position{77}), 77);
  EXPECT_EQ(to_string(Philox4x32::capacity()), "2361183241434822606848");
  EXPECT_EQ(testing::PrintToString(Position{77}), "77");
  EXPECT_LT(Position{ones}, Philox4x32::capacity());
  EXPECT_INVALID(static_cast<uint64_t>(Philox4x32::capacity()), "cannot hold");
  EXPECT_INVALID(Position{-1}, "bits = -1");
}

}  // namespace
}  // namespace kybos::test
