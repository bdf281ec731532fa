// Watches Kybos's use of MPI through the profiling interface.
#include <thread>

#include "every_call.hpp"

namespace kybos::test {
namespace {

struct Traffic {
  int64_t messages = 0, largest = 0;
  std::vector<int64_t> bytes_to = std::vector<int64_t>(64);
  int duplicated = 0, freed = 0;
  int collectives = 0, failing_collective = -1;
  bool failing_messages = false, other_thread = false;
  std::thread::id thread = std::this_thread::get_id();

  /// Fails as MPI does, through the communicator's handler.
  static int failure(MPI_Comm comm) {
    PMPI_Comm_call_errhandler(comm, MPI_ERR_OTHER);
    return MPI_ERR_OTHER;
  }

  bool collective_fails() {
    other_thread |= thread != std::this_thread::get_id();
    return collectives++ == failing_collective;
  }

  int64_t message(int count, MPI_Datatype type) {
    other_thread |= thread != std::this_thread::get_id();
    int size = 0;
    PMPI_Type_size(type, &size);
    ++messages;
    largest = std::max(largest, int64_t{count} * size);
    return int64_t{count} * size;
  }

  int64_t sent_away(const Group& group) const {
    return std::accumulate(bytes_to.begin(), bytes_to.end(), -bytes_to[group.rank]);
  }
};

Traffic traffic;

}  // namespace
}  // namespace kybos::test

// NOLINTBEGIN(*-identifier-naming, *-inconsistent-declaration-parameter-name)
extern "C" {

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  auto& traffic = kybos::test::traffic;
  if (traffic.failing_messages) return kybos::test::Traffic::failure(comm);
  if (to >= static_cast<int>(traffic.bytes_to.size())) traffic.bytes_to.resize(to + 1);
  if (to >= 0) traffic.bytes_to[to] += traffic.message(count, type);
  return PMPI_Isend(data, count, type, to, tag, comm, request);
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request* request) {
  if (kybos::test::traffic.failing_messages) return kybos::test::Traffic::failure(comm);
  kybos::test::traffic.message(count, type);
  return PMPI_Irecv(data, count, type, from, tag, comm, request);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* copy) {
  if (kybos::test::traffic.collective_fails()) return kybos::test::Traffic::failure(comm);
  ++kybos::test::traffic.duplicated;
  return PMPI_Comm_dup(comm, copy);
}

int MPI_Comm_free(MPI_Comm* comm) {
  ++kybos::test::traffic.freed;
  return PMPI_Comm_free(comm);
}

#define KYBOS_MAY_FAIL(name, ...)                                                      \
  return kybos::test::traffic.collective_fails() ? kybos::test::Traffic::failure(comm) \
                                                 : P##name(__VA_ARGS__, comm)

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  KYBOS_MAY_FAIL(MPI_Bcast, data, count, type, root);
}

int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  KYBOS_MAY_FAIL(MPI_Allreduce, in, out, count, type, op);
}

int MPI_Exscan(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  KYBOS_MAY_FAIL(MPI_Exscan, in, out, count, type, op);
}

int MPI_Allgather(const void* in, int count, MPI_Datatype type, void* out, int out_count,
                  MPI_Datatype out_type, MPI_Comm comm) {
  KYBOS_MAY_FAIL(MPI_Allgather, in, count, type, out, out_count, out_type);
}

int MPI_Alltoall(const void* in, int count, MPI_Datatype type, void* out, int out_count,
                 MPI_Datatype out_type, MPI_Comm comm) {
  KYBOS_MAY_FAIL(MPI_Alltoall, in, count, type, out, out_count, out_type);
}

int MPI_Alltoallv(const void* in, const int* counts, const int* places, MPI_Datatype type, void* out,
                  const int* out_counts, const int* out_places, MPI_Datatype out_type, MPI_Comm comm) {
  KYBOS_MAY_FAIL(MPI_Alltoallv, in, counts, places, type, out, out_counts, out_places, out_type);
}

#undef KYBOS_MAY_FAIL
}
// NOLINTEND(*-identifier-naming, *-inconsistent-declaration-parameter-name)

namespace kybos::test {
namespace {

MPI_Comm copy_of_world() {
  MPI_Comm comm = MPI_COMM_NULL;
  PMPI_Comm_dup(MPI_COMM_WORLD, &comm);
  return comm;
}

TEST(Traffic, AFillSendsNoData) {
  traffic = {};
  for_cases({1000}, check_fill);
  EXPECT_EQ(traffic.messages, 0);
}

TEST(Traffic, CountingOffspringMovesNothing) {
  Case c(10'000);
  const auto weights = piece(some_weights(c), c.split);
  const auto counts = room_for(c.split);
  traffic = {};
  for (const Resampling scheme : {Resampling::systematic, Resampling::stratified})
    static_cast<void>(mpi::resample_counts_fill(c.comm, c.exec, c.rng, weights, c.n, counts, scheme));
  EXPECT_EQ(traffic.messages, 0);
}

constexpr int64_t wide_row = 100;
constexpr int64_t wide_row_bytes = 8 * wide_row;

TEST(Traffic, AShuffleSendsEachRowOnce) {
  for_cases({3000}, [](Case& c) {
    const Split to = c.any_split(c.n);
    const Ids order = one_shuffle(c.rng, indices(c.n)).value;
    int64_t leaving = 0;
    for (int64_t i = 0; i < c.n; ++i)
      leaving += c.split.owner(order[i]) == c.rank && to.owner(i) != c.rank ? 1 : 0;

    const auto source = room_for_rows<LeftMatrix>(c.split, wide_row);
    const auto destination = room_for_rows<Matrix>(to, wide_row);
    traffic = {};
    static_cast<void>(mpi::shuffle_rows_fill(c.comm, c.exec, c.rng, source, destination));
    EXPECT_GE(traffic.sent_away(c), leaving * wide_row_bytes);
    EXPECT_LT(traffic.sent_away(c), leaving * (wide_row_bytes + 8) + wide_row_bytes);
  });
}

TEST(Traffic, AParentTravelsOnceToEachRank) {
  for_weights({500}, [](Case& c, const Reals& weights) {
    const Split to = c.even(2000);
    const Ids parents = one_resample(c.rng, weights, to.total).value;
    Ids trips(c.ranks);
    for (int64_t i = 0; i < to.total; ++i) {
      const bool first = i == to.starts[to.owner(i)] || parents[i] != parents[i - 1];
      if (first && c.split.owner(parents[i]) == c.rank) ++trips[to.owner(i)];
    }

    const auto source = room_for_rows<Matrix>(c.split, wide_row);
    const auto destination = room_for_rows<Matrix>(to, wide_row);
    traffic = {};
    static_cast<void>(
        mpi::resample_rows_fill(c.comm, c.exec, c.rng, piece(weights, c.split), source, destination));
    for (int r = 0; r < c.ranks; ++r)
      EXPECT_LE(traffic.bytes_to[r], trips[r] * (wide_row_bytes + 32)) << "to rank " << r;
  });
}

TEST(Traffic, ASmallSampleSendsLittle) {
  Case c(50'000, Cut::even);
  const Reals weights = some_weights(c);
  for (const Replace how : {Replace::yes, Replace::no}) {
    traffic = {};
    check_sample(c, 20, how);
    check_sample(c, weights, 20, how);
    EXPECT_LT(traffic.sent_away(c), 4000);
  }
}

TEST(Traffic, NoMessagePassesTheLimit) {
  Workspace workspace;
  for (const int64_t bytes : {1, 37, 64}) {
    const MessageLimit limit(bytes);
    Case c(bytes == 1 ? 30 : 400, Cut::uneven, bytes);
    traffic = {};
    check_each_kind(c);
    check_every_call(c, workspace);
    EXPECT_LE(traffic.largest, bytes);
    EXPECT_FALSE(traffic.other_thread);
  }
}

TEST(Traffic, ARowMayBeLongerThanAMessage) {
  const MessageLimit limit(37);
  Case c(20);
  const Reals values = some_reals(c.n * wide_row);
  const Want order = one_shuffle(c.rng, indices(c.n));
  auto view = piece_of_rows<Matrix>(values, c.split, wide_row);
  traffic = {};
  EXPECT_TRUE(mpi::shuffle_rows_inplace(c.comm, c.exec, c.rng, view) == order.rng);
  EXPECT_TRUE(holds(view, rows_at(values, order.value, wide_row), c.split, wide_row));
  EXPECT_LE(traffic.largest, 37);
}

TEST(Traffic, OneDuplicateIsMadeAndFreedWithTheOriginal) {
  MPI_Comm comm = copy_of_world();
  traffic = {};
  check_each_kind(Case(50, Cut::even, 1, comm));
  EXPECT_EQ(traffic.duplicated, 1);
  EXPECT_EQ(traffic.freed, 0);
  PMPI_Comm_free(&comm);
  EXPECT_EQ(traffic.freed, 1);
}

/// Runs a call under the failure that `traffic` holds, which strikes all ranks alike.
void expect_mpi_error(const Call& call, Arguments& a) {
  const Rng start = a.g.generator();
  int code = MPI_SUCCESS;
  std::string message;
  try {
    call.run(a);
  } catch (const mpi::Error& error) {
    code = error.code();
    message = error.what();
  }
  traffic = {};
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(MPI_ERR_OTHER, text, &length);
  EXPECT_EQ(code, MPI_ERR_OTHER) << call.name;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, text, message);
  EXPECT_TRUE(a.g.generator() == start) << call.name;
}

TEST(MpiError, FromEachCollectiveOfEachCall) {
  Workspace workspace;
  MPI_Comm comm = copy_of_world();
  Case c(500, Cut::even, 1, comm);
  const Reals weights = some_weights(c);
  check_fill(c);
  for (const Call& call : every_call()) {
    Arguments good(c, weights, workspace);
    traffic = {};
    call.run(good);
    EXPECT_TRUE(c.ranks == 1 || traffic.collectives > 0) << call.name;
    for (int left = traffic.collectives; left > 0; --left) {
      Arguments a(c, weights, workspace);
      traffic = {};
      traffic.failing_collective = left - 1;
      expect_mpi_error(call, a);
    }
  }
  MPI_Comm_free(&comm);
}

TEST(MpiError, FromDuplicatingOrSending) {
  Workspace workspace;
  MPI_Comm comm = copy_of_world();
  Case c(500, Cut::even, 1, comm);
  Arguments a(c, some_weights(c), workspace);
  const Call shuffle = every_call()[4];
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  traffic = {};
  traffic.failing_collective = 0;
  expect_mpi_error(shuffle, a);
  if (c.ranks > 1) {
    traffic.failing_messages = true;
    expect_mpi_error(shuffle, a);
  }
  MPI_Comm_free(&comm);
}

}  // namespace
}  // namespace kybos::test
