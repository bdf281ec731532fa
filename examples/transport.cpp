// Finds the multiplication factor k of a slab that is cut into one domain for each rank. Neutrons migrate
// between the domains and spawn secondaries, and the run can stop and resume. The result has the same bits on
// any number of ranks and threads. The random numbers are all in transport/simulation.cpp.
#include "transport/checkpoint.hpp"
#include "transport/domains.hpp"
#include "transport/failure.hpp"
#include "transport/options.hpp"
#include "transport/simulation.hpp"

#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <string_view>

namespace {

using namespace transport;

/// Returns the exit status, which is 0 unless the estimate is far from the exact value.
int run(MPI_Comm comm, const Options& options) {
  const Kokkos::Timer timer;
  State state = options.resume.empty() ? start(comm, options.particles, options.generations)
                                       : load_checkpoint(comm, options.resume);
  const Progress& progress = state.progress;
  if (!options.save.empty()) reserve_checkpoint(comm, options.save);
  for (std::int64_t i = 0; i < options.steps && !progress.finished(); ++i) step(comm, state);
  if (!options.save.empty()) save_checkpoint(comm, options.save, state);
  if (rank_in(comm) != 0) return 0;

  std::printf("ranks %-3d ", size_of(comm));
  bool plausible = true;
  if (progress.finished()) {
    const auto fissions = static_cast<double>(progress.fissions);
    const double k =
        neutrons_per_fission * fissions / static_cast<double>(progress.particles * progress.generations);
    const double error = k / std::sqrt(fissions);  // roughly: as if fissions were independent
    plausible = std::abs(k - exact_k) < 5 * error;
    std::printf("k %.4f +- %.4f (exact %.4f)", k, error, exact_k);
  } else {
    std::printf("stopped in generation %" PRId64, progress.generation + 1);
  }
  std::printf("  migrations %-7" PRId64 "  secondaries %" PRId64 "  digest %016" PRIx64 "  %.2f s\n",
              progress.migrations, progress.secondaries, progress.digest, timer.seconds());
  return plausible ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  const bool is_root = rank_in(MPI_COMM_WORLD) == 0;
  int status = 0;
  try {
    if (std::find(argv, argv + argc, std::string_view("--help")) != argv + argc) {
      if (is_root) std::fputs(usage, stdout);
    } else {
      const Kokkos::ScopeGuard kokkos(argc, argv);
      status = run(MPI_COMM_WORLD, read_options({argv + 1, argv + argc}));
    }
  } catch (const Failure& failure) {
    if (is_root) std::fprintf(stderr, "transport: %s\n", failure.what());
    status = 2;
  } catch (const std::exception& error) {  // perhaps on this rank alone, while the others wait
    std::fprintf(stderr, "transport: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return status;
}
