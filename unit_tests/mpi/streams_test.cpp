#include "pieces.hpp"

namespace kybos::test {
namespace {

template <class Piece>
Ids numbers_of(const Piece& where) {
  return {where.first, where.size, where.total};
}

TEST(Pieces, AreLocatedWith64Bits) {
  for_cases({0, 1, 100, (int64_t{1} << 61) + 1}, [](Case& c) {
    EXPECT_EQ(numbers_of(mpi::locate(c.comm, c.split.size)), numbers_of(c.split));
    EXPECT_EQ(numbers_of(mpi::even_piece(c.comm, c.n)), numbers_of(c.even(c.n)));
  });
}

TEST(Streams, SystemSeedsAreSharedAndNew) {
  const uint64_t seed = mpi::system_seed(MPI_COMM_WORLD);
  EXPECT_TRUE(same_on_all_ranks(std::to_string(seed)));
  uint64_t changed = 0;
  for (int i = 0; i < 40; ++i) changed |= seed ^ mpi::system_seed(MPI_COMM_WORLD);
  EXPECT_EQ(changed, ones);
}

TEST(Streams, SystemGeneratorsHaveAWholeKey) {
  const auto one = mpi::system_rng<Threefry4x64>(MPI_COMM_WORLD);
  const auto other = mpi::system_rng<Threefry4x64>(MPI_COMM_WORLD);
  EXPECT_TRUE(one == Threefry4x64(one.key()));
  for (int i = 0; i < 4; ++i) {
    EXPECT_TRUE(same_on_all_ranks(std::to_string(one.key()[i])));
    EXPECT_NE(one.key()[i], other.key()[i]);
  }
}

TEST(Streams, TheRootsGeneratorIsShared) {
  const Case c(0);
  const Rng saved(c.rng.key(), c.rng.position(), StreamNumber(77));
  EXPECT_TRUE(mpi::shared_rng(c.comm, c.rank == 0 ? saved : Rng(c.rank)) == saved);
  for (int root = 0; root < c.ranks; ++root)
    EXPECT_TRUE(mpi::shared_rng(c.comm, c.rank == root ? saved : Rng(), root) == saved);
}

TEST(Streams, ARanksGeneratorIsANamedChild) {
  const Case c(0);
  EXPECT_TRUE(mpi::rank_rng(c.comm, c.rng, "collide") == subrng(c.rng, "collide", c.rank));
  EXPECT_TRUE(mpi::rank_rng(c.comm, c.rng, "collide", 5, "x") == subrng(c.rng, "collide", 5, "x", c.rank));
  StatefulRNG g(c.rng);
  EXPECT_TRUE(mpi::rank_rng(c.comm, g, "collide") == subrng(c.rng, "collide", c.rank));
  EXPECT_TRUE(g.generator() == c.rng);
}

TEST(Streams, ARanksStreamsAreNewAtEachCall) {
  const Case c(0);
  StatefulRNG g(c.rng);
  Rng rng = c.rng;
  for (int step = 0; step < 2; ++step) {
    const auto [child, after] = spawn_next(rng);
    const auto want = streams_next(subrng(child, c.rank)).value;
    const auto [streams, next] = mpi::rank_streams_next(c.comm, rng);
    EXPECT_TRUE(streams == want && next == after);
    EXPECT_TRUE(mpi::rank_streams_next(c.comm, g) == want);
    EXPECT_TRUE(g.generator() == after);
    rng = after;
  }
}

}  // namespace
}  // namespace kybos::test
