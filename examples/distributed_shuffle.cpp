// Shuffles rows that are split unevenly over the ranks. The pieces, joined in rank order, come out the same
// on any number of ranks and threads.
#include <kybos/kybos.hpp>
#include <kybos/mpi.hpp>

#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <string_view>

namespace {

using namespace kybos;
using Each = Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>;
using Positions = Kokkos::View<double* [3]>;
using Ids = Kokkos::View<std::int64_t*>;

/// A sum of integers, which any split adds up alike. Each row's term depends on its global index.
std::uint64_t digest_of(MPI_Comm comm, std::int64_t first, const Positions& x, const Ids& id) {
  std::uint64_t digest = 0;
  Kokkos::parallel_reduce(
      "digest", Each(0, id.size()),
      KOKKOS_LAMBDA(std::int64_t i, std::uint64_t& sum) {
        auto row = static_cast<std::uint64_t>(id(i));
        for (int j = 0; j < 3; ++j) row = row * 0x9e3779b97f4a7c15 + Kokkos::bit_cast<std::uint64_t>(x(i, j));
        sum += row * static_cast<std::uint64_t>(2 * (first + i) + 1);
      },
      digest);
  MPI_Allreduce(MPI_IN_PLACE, &digest, 1, MPI_UINT64_T, MPI_SUM, comm);
  return digest;
}

void run(MPI_Comm comm, int rank, int ranks, std::int64_t rows) {
  // The pieces' sizes are as 1 : 3 : 5 and so on.
  const auto start_of = [&](std::int64_t r) { return rows * r / ranks * r / ranks; };
  const std::int64_t first = start_of(rank);
  const auto size = static_cast<std::size_t>(start_of(rank + 1) - first);

  StatefulRNG g(Philox4x32(42));  // the same on every rank
  const Positions x("x", size);
  const Ids id("id", size);
  mpi::rand_fill(comm, g, Normal<double>(), x);
  Kokkos::parallel_for("number", Each(0, size), KOKKOS_LAMBDA(std::int64_t i) { id(i) = first + i; });
  Kokkos::fence();

  MPI_Barrier(comm);
  const Kokkos::Timer timer;
  mpi::shuffle_rows_inplace(comm, g, x, id);
  MPI_Barrier(comm);
  const double seconds = timer.seconds();

  const std::uint64_t digest = digest_of(comm, first, x, id);
  if (rank != 0) return;
  std::printf("ranks %-3d rows %" PRId64 " (%zu on rank 0)  digest %016" PRIx64 "  %.2f s\n", ranks, rows,
              size, digest, seconds);
}

bool read_count(std::string_view text, std::int64_t& count) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  return error == std::errc() && end == text.data() + text.size() && count >= 0 && count <= 1'000'000'000'000;
}

}  // namespace

int main(int argc, char** argv) {
  int threading = 0;
  int rank = 0;
  int ranks = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int status = 0;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    std::int64_t rows = 4'000'000;
    if (argc == 1 || (argc == 2 && read_count(argv[1], rows))) {
      run(MPI_COMM_WORLD, rank, ranks, rows);
    } else {
      if (rank == 0)
        std::fputs("Usage: distributed_shuffle [ROWS], a whole number up to 10^12, in digits\n", stderr);
      status = 2;
    }
  } catch (const std::exception& error) {  // perhaps on this rank alone, while the others wait
    std::fprintf(stderr, "distributed_shuffle: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return status;
}
