#include <kybos/fill/instruction_set.hpp>

#include <mpi.h>

#include <Kokkos_Core.hpp>

#include <cstdio>
#include <stdexcept>
#include <string>

#include "harness.hpp"

namespace {

constexpr const char* usage =
    "Usage: mpiexec -n RANKS kybos_bench_mpi [--traffic] [--only TEXT] [--isa NAME]\n"
    "It times the distributed calls or, with --traffic, measures their messages and memory.\n";

void run(int argc, char** argv) {
  bool traffic = false;
  for (int i = 1; i < argc; ++i) {
    const std::string option = argv[i];
    if (option == "--traffic") {
      traffic = true;
    } else if (option == "--only" && i + 1 < argc) {
      bench::select(argv[++i]);
    } else if (option == "--isa" && i + 1 < argc) {
      kybos::use_instruction_set(argv[++i]);
    } else {
      throw std::invalid_argument("unknown or incomplete option '" + option + "'");
    }
  }
  bench::share_times([](double seconds) {
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
  });
  traffic ? bench::traffic() : bench::distributed();
  bench::summarise();
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  int rank = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank > 0 && std::freopen("/dev/null", "w", stdout) == nullptr) MPI_Abort(MPI_COMM_WORLD, 1);
  int status = 0;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    run(argc, argv);
  } catch (const std::exception& error) {
    if (rank == 0) std::fprintf(stderr, "%s\n%s", error.what(), usage);
    status = 2;
  }
  MPI_Finalize();
  return status;
}
