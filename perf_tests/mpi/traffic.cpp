// What the busiest rank sends and holds in each call. MPI's profiling interface counts the messages. The
// memory is the growth of the peak resident set, so it includes MPI's own; that needs Linux.
#include <kybos/mpi.hpp>

#include <malloc.h>

#include <fstream>
#include <numeric>

#include "work.hpp"

namespace {

struct Counts {
  double bytes = 0, messages = 0;  // to other ranks
  double collectives = 0, collective_bytes = 0;
  double peak_bytes = 0;
};

Counts& counts() {
  static Counts state;
  return state;
}

int ranks_of(MPI_Comm comm) {
  int size = 0;
  PMPI_Comm_size(comm, &size);
  return size;
}

/// A collective counts with the size of its result.
void count_collective(int items, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  ++counts().collectives;
  counts().collective_bytes += static_cast<double>(items) * size;
}

}  // namespace

// NOLINTBEGIN(*-identifier-naming, *-inconsistent-declaration-parameter-name)
int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  counts().bytes += to != rank ? count : 0;
  counts().messages += to != rank ? 1 : 0;
  return PMPI_Isend(data, count, type, to, tag, comm, request);
}

int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  count_collective(count, type);
  return PMPI_Allreduce(from, to, count, type, op, comm);
}

int MPI_Exscan(const void* from, void* to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  count_collective(count, type);
  return PMPI_Exscan(from, to, count, type, op, comm);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  count_collective(count, type);
  return PMPI_Bcast(data, count, type, root, comm);
}

int MPI_Allgather(const void* from, int sent, MPI_Datatype from_type, void* to, int count, MPI_Datatype type,
                  MPI_Comm comm) {
  count_collective(count * ranks_of(comm), type);
  return PMPI_Allgather(from, sent, from_type, to, count, type, comm);
}

int MPI_Alltoall(const void* from, int sent, MPI_Datatype from_type, void* to, int count, MPI_Datatype type,
                 MPI_Comm comm) {
  count_collective(count * ranks_of(comm), type);
  return PMPI_Alltoall(from, sent, from_type, to, count, type, comm);
}

int MPI_Alltoallv(const void* from, const int* sent, const int* from_starts, MPI_Datatype from_type, void* to,
                  const int* count, const int* starts, MPI_Datatype type, MPI_Comm comm) {
  count_collective(std::accumulate(count, count + ranks_of(comm), 0), type);
  return PMPI_Alltoallv(from, sent, from_starts, from_type, to, count, starts, type, comm);
}
// NOLINTEND(*-identifier-naming, *-inconsistent-declaration-parameter-name)

namespace bench {
namespace {

using namespace kybos;

constexpr std::int64_t piece = 1 << 20;

double peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

void measure(const std::string& name, const Work& work) {
  if (!is_selected(name)) return;
  work();  // which opens MPI's connections
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";  // the peak starts again
  const double before = peak_resident_bytes();
  counts() = {};
  work();
  Counts most = counts();
  most.peak_bytes = peak_resident_bytes() - before;
  PMPI_Allreduce(MPI_IN_PLACE, &most, sizeof most / sizeof(double), MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  std::printf("  %-34s %10.3f %10.3f %9.0f %12.0f %12.0f\n", name.c_str(), most.bytes / piece,
              most.peak_bytes / piece, most.messages, most.collectives, most.collective_bytes);
}

}  // namespace

void traffic() {
  MPI_Comm comm = MPI_COMM_WORLD;
  const std::string title = "Traffic of " + std::to_string(ranks_of(comm)) + " ranks with 2^20 doubles each";
  section(title);
  if (!is_selected("")) return;
  std::printf("\n%s\n  %-34s %10s %10s %9s %12s %12s\n", title.c_str(), "bytes for each element", "sent",
              "peak", "messages", "collectives", "their bytes");
  const Array<double> x("x", piece);
  const Array<double> y("y", piece);
  const Array<double> w("w", piece);
  const Array<double> few("few", 100);
  static_cast<void>(mpi::rand_fill(comm, Host(), Philox4x32(1), Exponential<double>(), w));
  measure("fill", advancing([&](auto& g) { mpi::rand_fill(comm, Host(), g, Normal<double>(), x); }));
  measure("shuffle", advancing([&](auto& g) { mpi::shuffle_inplace(comm, Host(), g, x); }));
  measure("sample", advancing([&](auto& g) { mpi::randsample_fill(comm, Host(), g, x, y); }));
  measure("weighted sample", advancing([&](auto& g) { mpi::randsample_fill(comm, Host(), g, x, w, y); }));
  measure("100 each, weighted, distinct",
          advancing([&](auto& g) { mpi::randsample_fill(comm, Host(), g, x, w, few, Replace::no); }));
  measure("all, weighted, distinct",
          advancing([&](auto& g) { mpi::randsample_fill(comm, Host(), g, x, w, y, Replace::no); }));
  measure("resampling", advancing([&](auto& g) { mpi::resample_rows_fill(comm, Host(), g, w, x, y); }));
}

}  // namespace bench
