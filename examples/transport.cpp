// Finds the multiplication factor k of a slab that is cut into one domain for each rank. Neutrons migrate
// between the domains and spawn secondaries, and the run can stop and resume. The result has the same bits on
// any number of ranks and threads. The random numbers are all in transport/simulation.cpp.
#include "transport/checkpoint.hpp"
#include "transport/domains.hpp"
#include "transport/failure.hpp"
#include "transport/simulation.hpp"

namespace {

using namespace transport;

constexpr std::int64_t unset = -1;

struct Options {
  std::int64_t particles = unset, generations = unset, steps = unset;
  std::string save, resume;
};

State first_state(MPI_Comm comm, const Options& options) {
  if (options.steps != unset && options.save.empty()) throw Failure("--stop-after needs --save");
  if (options.resume.empty()) {
    return start(comm, options.particles == unset ? 100'000 : options.particles,
                 options.generations == unset ? 40 : options.generations);
  }
  if (options.particles != unset || options.generations != unset)
    throw Failure("--resume takes the particles and generations from the checkpoint, so leave those out");
  return load_checkpoint(comm, options.resume);
}

/// Returns whether the estimate is near the exact value.
bool simulate(MPI_Comm comm, const Options& options) {
  const Kokkos::Timer timer;
  State state = first_state(comm, options);
  const Progress& progress = state.progress;
  if (!options.save.empty()) reserve_checkpoint(comm, options.save);
  {
    example::ProgressMeter meter(settling_generations + progress.generations, rank_in(comm) == 0);
    for (std::int64_t i = 0; i != options.steps && !progress.finished(); ++i) {
      step(comm, state);
      meter.show(progress.generation);
    }
  }
  if (!options.save.empty()) save_checkpoint(comm, options.save, state);
  if (rank_in(comm) != 0) return true;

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
  return plausible;
}

}  // namespace

int main(int argc, char** argv) {
  Options options;
  return example::run_on_ranks(
      argc, argv,
      {"transport",
       "Finds the multiplication factor of a slab, with a domain for each MPI rank.",
       {{"--particles", "neutrons that start each generation (default 100000)", &options.particles, 1000},
        {"--generations", "to tally, after 10 in which the source settles (default 40)",
         &options.generations},
        {"--stop-after", "more steps, each a collision for every neutron; needs --save", &options.steps, 0},
        {"--save", "writes a checkpoint at the end, to a file that does not exist yet", &options.save},
        {"--resume", "goes on from a checkpoint, on any number of ranks", &options.resume}}},
      [&](MPI_Comm comm) { return simulate(comm, options); });
}
