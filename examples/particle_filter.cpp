// A particle filter whose particles are spread over the ranks. It follows a drifting value through noisy
// readings. The model is linear and Gaussian, so a Kalman filter has the exact answer. The estimates have the
// same bits on any number of ranks and threads.
#include <kybos/kybos.hpp>
#include <kybos/mpi.hpp>

#include "support/run_on_ranks.hpp"

namespace {

using namespace kybos;
using example::Each;
using Reals = Kokkos::View<double*>;

// x becomes memory * x + drift * z, and is read as x + z, for standard normal zs.
constexpr double memory = 0.9, drift = 0.5;

struct Kalman {
  double mean = 0, variance = 1;

  void update(double reading) {
    const double prior = memory * memory * variance + drift * drift;
    variance = prior / (prior + 1);
    mean = memory * mean + variance * (reading - memory * mean);
  }
};

/// It sums in fixed point, since a floating-point sum would depend on the split.
double mean_of(MPI_Comm comm, const Reals& x, std::int64_t particles) {
  std::int64_t sum = 0;
  Kokkos::parallel_reduce(
      "mean", Each(0, x.size()),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t& part) { part += static_cast<std::int64_t>(x(i) * 0x1p24); },
      sum);
  return static_cast<double>(example::total(comm, sum)) * 0x1p-24 / static_cast<double>(particles);
}

bool filter(MPI_Comm comm, std::int64_t particles, std::int64_t steps) {
  const bool is_root = example::rank_in(comm) == 0;
  StatefulRNG g(Philox4x32(42));          // the same on every rank
  StatefulRNG world(subrng(g, "world"));  // so is this one
  Reals x = mpi::rand_next(comm, g, Normal<double>(), particles);
  const Reals noise("noise", x.size());
  const Reals log_likelihood("log_likelihood", x.size());
  Workspace workspace;

  Kalman kalman;
  double truth = world(Normal<double>());
  double estimate = 0;
  double squares = 0;
  std::uint64_t digest = 0;
  example::ProgressMeter meter(steps, is_root);
  for (std::int64_t step = 1; step <= steps; ++step) {
    truth = world(Normal<double>(memory * truth, drift));
    const double reading = world(Normal<double>(truth, 1));

    mpi::rand_fill(comm, g, Normal<double>(0, drift), noise);
    Kokkos::parallel_for(
        "predict", Each(0, x.size()), KOKKOS_LAMBDA(std::int64_t i) {
          x(i) = Kokkos::fma(memory, x(i), noise(i));
          log_likelihood(i) = -0.5 * (x(i) - reading) * (x(i) - reading);
        });
    mpi::resample_rows_inplace(comm, g, LogWeights(log_likelihood), particles, x, workspace);

    estimate = mean_of(comm, x, particles);
    kalman.update(reading);
    squares += (estimate - kalman.mean) * (estimate - kalman.mean);
    digest += example::digest_term(step, estimate);
    meter.show(step);
  }

  if (!is_root) return true;
  const double gap = std::sqrt(squares / static_cast<double>(steps));
  std::printf("ranks %-3d last estimate %.4f (exact %.4f)  typical gap %.4f  digest %016" PRIx64 "\n",
              example::size_of(comm), estimate, kalman.mean, gap, digest);
  return gap < 5 / std::sqrt(static_cast<double>(particles));
}

}  // namespace

int main(int argc, char** argv) {
  std::int64_t particles = 1'000'000;
  std::int64_t steps = 50;
  return example::run_on_ranks(
      argc, argv,
      {"particle_filter",
       "Filters noisy readings with particles on MPI ranks, and compares that with a Kalman filter.",
       {{"--particles", "on all ranks together", &particles, 1000, 10'000'000'000},
        {"--steps", "readings", &steps}}},
      [&](MPI_Comm comm) { return filter(comm, particles, steps); });
}
