#include "pieces.hpp"

namespace kybos::test {
namespace {

MPI_Comm split_world(int colour, int key) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, colour, key, &comm);
  return comm;
}

TEST(Communicator, OfOneProcess) { check_each_kind(Case(500 + Group().rank, Cut::even, 1, MPI_COMM_SELF)); }

TEST(Communicator, InReverseOrder) {
  const Group world;
  MPI_Comm comm = split_world(0, -world.rank);
  check_each_kind(Case(500, Cut::uneven, 2, comm));
  EXPECT_TRUE(mpi::rank_rng(comm, Rng(1), "x") == subrng(Rng(1), "x", world.ranks - 1 - world.rank));
  MPI_Comm_free(&comm);
}

TEST(Communicator, HalvesWorkApart) {
  const int half = Group().rank % 2;
  MPI_Comm comm = split_world(half, 0);
  for (int round = 0; round <= half; ++round) check_each_kind(Case(300 + half, Cut::uneven, half, comm));
  MPI_Comm_free(&comm);
  check_each_kind(Case(100));
}

TEST(Communicator, Cartesian) {
  int extents[2] = {0, 0};
  const int periodic[2] = {1, 0};
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Dims_create(Group().ranks, 2, extents);
  MPI_Cart_create(MPI_COMM_WORLD, 2, extents, periodic, 1, &comm);
  check_each_kind(Case(500, Cut::with_gaps, 3, comm));
  MPI_Comm_free(&comm);
}

// MPI gives a freed communicator's handle to the next.
TEST(Communicator, MadeAndFreedManyTimes) {
  const int rank = Group().rank;
  for (int round = 0; round < 24; ++round) {
    MPI_Comm comm = split_world(rank % (1 + round % 3), round % 2 == 0 ? rank : -rank);
    Case c(40, Cut::uneven, round, comm);
    check_shuffle(c);
    MPI_Comm_free(&comm);
  }
}

TEST(Communicator, ADuplicateOutlivesItsOriginal) {
  MPI_Comm original = split_world(0, 0);
  MPI_Comm copy = MPI_COMM_NULL;
  Case before(100, Cut::uneven, 4, original);
  check_shuffle(before);
  MPI_Comm_dup(original, &copy);
  MPI_Comm_free(&original);
  Case after(100, Cut::uneven, 5, copy);
  check_shuffle(after);
  MPI_Comm_free(&copy);
}

TEST(Communicator, TheUsersMessagesAreLeftAlone) {
  MPI_Comm comm = split_world(0, 0);
  const Case c(500, Cut::even, 6, comm);
  const int next = (c.rank + 1) % c.ranks;
  const int previous = (c.rank + c.ranks - 1) % c.ranks;

  int received = -1;
  int matched = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request);
  check_each_kind(c);
  MPI_Test(&request, &matched, MPI_STATUS_IGNORE);
  EXPECT_FALSE(matched);
  MPI_Barrier(comm);
  MPI_Send(&c.rank, 1, MPI_INT, next, 0, comm);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, previous);

  MPI_Request sends[4];
  for (int tag = 0; tag < 4; ++tag) MPI_Isend(&c.rank, 1, MPI_INT, next, tag, comm, &sends[tag]);
  check_each_kind(c);
  for (int tag = 0; tag < 4; ++tag) {
    MPI_Recv(&received, 1, MPI_INT, previous, tag, comm, MPI_STATUS_IGNORE);
    EXPECT_EQ(received, previous);
  }
  for (MPI_Request& send : sends) MPI_Wait(&send, MPI_STATUS_IGNORE);
  MPI_Comm_free(&comm);
}

TEST(Communicator, KeepsItsErrorHandler) {
  MPI_Comm comm = split_world(0, 0);
  Case c(10, Cut::even, 7, comm);
  check_shuffle(c);
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(comm, &handler);
  EXPECT_TRUE(handler == MPI_ERRORS_ARE_FATAL);
  MPI_Errhandler_free(&handler);
  MPI_Comm_free(&comm);
}

}  // namespace
}  // namespace kybos::test
