// Shuffles rows that are split unevenly over the ranks. The pieces, joined in rank order, come out the same
// on any number of ranks and threads.
#include <kybos/kybos.hpp>
#include <kybos/mpi.hpp>

#include "support/run_on_ranks.hpp"

namespace {

using namespace kybos;
using example::Each;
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
  return example::total(comm, digest);
}

bool shuffle(MPI_Comm comm, std::int64_t rows) {
  const int rank = example::rank_in(comm);
  const int ranks = example::size_of(comm);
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
  if (rank != 0) return true;
  std::printf("ranks %-3d rows %" PRId64 " (%zu on rank 0)  digest %016" PRIx64 "  %.2f s\n", ranks, rows,
              size, digest, seconds);
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  std::int64_t rows = 4'000'000;
  return example::run_on_ranks(
      argc, argv,
      {"distributed_shuffle",
       "Shuffles rows that are split unevenly over MPI ranks, and prints a digest of their order.",
       {{"--rows", "on all ranks together", &rows, 0, 1'000'000'000'000}}},
      [&](MPI_Comm comm) { return shuffle(comm, rows); });
}
