#include "pieces.hpp"

namespace kybos::test {
namespace {

TEST(Fill, JoinsToOneArray) { for_cases({0, 1, 2, 9, 1000, 50'001}, check_fill); }

TEST(Fill, JoinsMatricesAlongTheirRows) {
  for_cases({0, 1, 301}, [](Case& c) {
    const auto view = room_for_rows<LeftMatrix>(c.split, 5);
    const Rng next = mpi::rand_fill(c.comm, c.exec, c.rng, Normal<double>(), view);
    EXPECT_TRUE(gave(next, view, one_fill(c.rng, Normal<double>(), c.n * 5), c.split, 5));
  });
}

TEST(Fill, WritesVectorsAsRows) {
  for_cases({1, 200}, [](Case& c) {
    Next<Reals, Rng> want;
    const auto whole = room_for_rows<Vectors>(even_split(Group(MPI_COMM_SELF), c.n), 3);
    want.rng = rand_fill(c.exec, c.rng, Direction<double, 3>(), whole);
    want.value = values_of(whole);
    const auto view = room_for_rows<Vectors>(c.split, 3);
    EXPECT_TRUE(
        gave(mpi::rand_fill(c.comm, c.exec, c.rng, Direction<double, 3>(), view), view, want, c.split, 3));
  });
}

TEST(Fill, AllocatesEvenShares) {
  for (const int64_t n : {0, 1, 5, 1003}) {
    const Case c(n);
    const Normal<double> normal;
    EXPECT_TRUE(
        gave(mpi::rand_next(c.comm, c.exec, c.rng, normal, n), one_fill(c.rng, normal, n), c.even(n)));
    const auto matrix = mpi::rand_next(c.comm, c.rng, normal, n, 3);
    EXPECT_TRUE(gave(matrix, one_fill(c.rng, normal, 3 * n), c.even(n), 3));
    EXPECT_EQ(matrix.value.extent_int(1), 3);
  }
}

TEST(Fill, TakesOtherParametersOnEachRank) {
  Case c(500);
  const Normal<double> mine(c.rank, 1 + c.rank);
  const auto view = room_for<double>(c.split);
  const Rng next = mpi::rand_fill(c.comm, c.exec, c.rng, mine, view);
  EXPECT_TRUE(gave(next, view, one_fill(c.rng, mine, c.n), c.split));
}

TEST(Fill, MayEndAtTheEndOfTheStream) {
  Case c(100);
  c.rng = near_end<Rng>(52 * c.n);
  check_fill(c);
}

}  // namespace
}  // namespace kybos::test
