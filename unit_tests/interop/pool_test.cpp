#include <kybos/interop/random_pool.hpp>

#include "events.hpp"

namespace kybos::test {
namespace {

using Pool = RandomPool<Exec>;
using HostPool = RandomPool<Host>;

/// One kernel, in which an item skips id % 3 words and then returns one.
std::vector<uint64_t> words_from(const Pool& pool) {
  const Array<uint64_t> words("words", pool.size());
  Kokkos::parallel_for(
      pool.size(), KOKKOS_LAMBDA(int i) {
        Pool::generator_type generator = pool.get_state(i);
        for (int j = 0; j <= (pool.first() + i) % 3; ++j) words(i) = generator.urand64();
        pool.free_state(generator);
      });
  return to_vector(words);
}

TEST(RandomPool, GoesOnInEachStreamWhereTheLastKernelStopped) {
  const Streams<Philox4x32> streams = streams_next(Philox4x32(3)).value;
  const Pool pool(streams, 300, 1000);
  for (int kernel = 1; kernel <= 3; ++kernel) {
    const std::vector<uint64_t> words = words_from(pool);
    for (int i = 0, id = 1000; i < 300; ++i, ++id)
      ASSERT_EQ(words[i], rand_at(streams.generator(id), Bits<uint64_t>(), kernel * (id % 3 + 1) - 1)) << i;
  }
}

TEST(RandomPool, GivesRanksThePiecesOfOnePoolAndNeverRepeats) {
  const Pool whole(42, 700);
  const Pool pieces[] = {Pool(42, 100, 0), Pool(Exec(), 42, 0, 100), Pool(Exec(), 42, 600, 100)};
  std::set<uint64_t> seen;
  for (int kernel = 0; kernel < 4; ++kernel) {
    std::vector<uint64_t> joined;
    for (const Pool& piece : pieces) std::ranges::copy(words_from(piece), std::back_inserter(joined));
    ASSERT_EQ(joined, words_from(whole));
    seen.insert(joined.begin(), joined.end());
  }
  // Nor do its numbers come from another seed, or from the streams of a generator with its own.
  for (const Pool& other : {Pool(43, 700), Pool(streams_next(Philox4x32(42)).value, 700)})
    std::ranges::copy(words_from(other), std::inserter(seen, seen.end()));
  EXPECT_EQ(seen.size(), 6 * 700);
}

TEST(RandomPool, StartsAnewAtInitButNotAtResize) {
  Pool pool;
  pool.init(8, 30, 10);
  const std::vector<uint64_t> first = words_from(pool);
  pool.init(8, 30, 10);
  EXPECT_EQ(words_from(pool), first);

  std::set<uint64_t> seen(first.begin(), first.end());
  for (const int size : {50, 20, 50}) {
    pool.resize(size, 10);
    std::ranges::copy(words_from(pool), std::inserter(seen, seen.end()));
  }
  seen.insert(RandomGenerator<Host>(8, 12).urand64());
  EXPECT_EQ(seen.size(), 151);
}

TEST(RandomPool, LabelsItsOneAllocation) {
  EXPECT_EQ(Events::during([] { return Pool(Exec(), 1, 10); }).allocations, Labels{"kybos::RandomPool"});
}

// NOLINTBEGIN(*-use-after-move, *.Move)
TEST(RandomPool, LendsAStateToOneHolder) {
  const HostPool pool(1, 2);
  const std::vector<uint64_t> expected = chained(pool.streams().generator(1), Bits<uint64_t>(), 3);
  auto first = pool.get_state(1);
  EXPECT_EQ(first.urand64(), expected[0]);
  EXPECT_INVALID(pool.get_state(1), "i = 1, but that state is in use");
  EXPECT_INVALID(to_string(pool), "state 1 is in use");
  auto moved = std::move(first);
  EXPECT_EQ(moved.urand64(), expected[1]);
  EXPECT_INVALID(pool.free_state(first), "not from this pool");
  for (const HostPool& other : {HostPool(1, 2), HostPool(2, 2), HostPool(1, 1), HostPool(1, 2, 2)})
    EXPECT_INVALID(other.free_state(moved), "not from this pool");
  pool.free_state(moved);
  EXPECT_EXHAUSTED(moved.urand64(), "freed");
  EXPECT_INVALID(pool.free_state(moved), "freed before");
  EXPECT_EQ(to_vector(pool.positions()), (std::vector<uint64_t>{0, 128}));

  EXPECT_EQ(pool.get_state(1).urand64(), expected[2]);
  EXPECT_INVALID(pool.get_state(1), "never freed");
}
// NOLINTEND(*-use-after-move, *.Move)

TEST(RandomPool, RefusesBadArguments) {
  constexpr auto last = std::numeric_limits<int64_t>::max();
  EXPECT_INVALID(HostPool(1, -1), "the number of states = -1");
  EXPECT_INVALID(HostPool(1, ones), "at most 2^40");
  EXPECT_INVALID(HostPool(1, 5, -2), "id = -2");
  EXPECT_INVALID(HostPool(1, 2, last), "the last state's id");
  EXPECT_EQ(HostPool(1, 1, last).get_state(0).generator().stream_number().value(), last);
  EXPECT_EXHAUSTED(HostPool(Streams<Philox4x32>(), 1), "never seeded");
  EXPECT_INVALID(HostPool(1, 5).get_state(5), "kybos::get_state: i = 5");
  EXPECT_INVALID(HostPool(1, 5).get_state(-1), "i = -1");
  EXPECT_INVALID(HostPool().get_state(0), "i = 0");
}

TEST(PoolCheckpoint, ResumesFromTextOrPositions) {
  const Pool pool(42, 1000, 77);
  words_from(pool);
  const Pool from_text = from_string<Pool>(to_string(pool));
  const Pool from_positions(42, 1000, 77);
  Kokkos::deep_copy(from_positions.positions(), pool.positions());
  const std::vector<uint64_t> expected = words_from(pool);
  EXPECT_EQ(words_from(from_text), expected);
  EXPECT_EQ(words_from(from_positions), expected);

  using Wide = RandomPool<Host, ChaCha12>;
  EXPECT_EQ(from_string<Wide>(to_string(Wide(5, 0))).streams(), Wide(5, 0).streams());
}

// Format 1. Every later version must go on reading this. The checksum is zlib's.
const char* const saved_pool =
    "kybos-pool v1 Philox4x32 key=000000000000002a first=100 states=3 positions=\n53 0 106 crc=7cb53bbd";

std::string edited(const std::string& from, const std::string& to) {
  std::string text = saved_pool;
  return text.replace(text.find(from), from.size(), to);
}

TEST(PoolCheckpoint, HasTheDocumentedText) {
  const auto pool = from_string<HostPool>(saved_pool);
  EXPECT_EQ(pool.get_state(2).generator(),
            Philox4x32(Philox4x32(42).key(), Position{106}, StreamNumber{102}));
  for (const std::string& text :
       {std::string(saved_pool), edited("\n", " \r\n\t"), edited("2a first=", "2A FIRST = "),
        "\xEF\xBB\xBF" + edited("53", "053") + "\r\n"})
    EXPECT_EQ(to_string(from_string<HostPool>(text)), saved_pool) << text;
}

TEST(PoolCheckpoint, HasSixteenPositionsToALine) {
  const std::string text =
      "kybos-pool v1 Philox4x32 key=000000000000002a first=0 states=17 positions=\n"
      "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n16 crc=d8a69d5e";
  EXPECT_EQ(to_string(from_string<HostPool>(text)), text);
}

TEST(PoolCheckpoint, NamesWhatIsWrong) {
  const auto read = [](const std::string& text) { return from_string<HostPool>(text); };
  EXPECT_INVALID(read(to_string(Philox4x32(1))), "starts with 'kybos-pool', but found 'kybos-rng'");
  EXPECT_INVALID(read(edited("4x32", "4x64")), "but found 'Philox4x64'");
  EXPECT_INVALID(read(edited("53", "54")), "checksum does not match");
  EXPECT_INVALID(read(edited("53 ", "53, ")), "positions[0] = '53,'");
  EXPECT_INVALID(read(edited("106", "9223372036854775808")), "positions[2]");
  EXPECT_INVALID(read(edited("states=3", "states=1000000000000")),
                 "ends after 3 of its 1000000000000 positions");
  EXPECT_INVALID(read(edited("106", "106 7")), "expected 'crc=', but found '7'");
  for (std::size_t length = 0; length < std::strlen(saved_pool); ++length)
    EXPECT_INVALID(read(std::string(saved_pool, length)), "kybos::from_string");
}

}  // namespace
}  // namespace kybos::test
