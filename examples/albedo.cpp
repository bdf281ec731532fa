// Particles enter a half-space along its normal and scatter isotropically, surviving each collision with
// probability 0.9. What share comes back out? Each particle has its own stream, so the answer has the same
// bits on any number of threads.
#include <kybos/kybos.hpp>

#include "support/run.hpp"

namespace {

using namespace kybos;

constexpr double survival = 0.9;
constexpr double exact = 0.414947;  // 1 - sqrt(1 - survival) H(1), with Chandrasekhar's H-function
constexpr std::int64_t batch = 1 << 22;

/// The cosine at which the particle leaves, or 0 if it is absorbed. Depths are in mean free paths.
KOKKOS_FUNCTION double follow(StatefulRNG<Philox4x32> r) {
  double depth = 0;
  double cosine = 1;
  while (true) {
    // An explicit fma rounds once everywhere; compilers differ in whether they fuse a * b + c.
    depth = Kokkos::fma(cosine, r(Exponential<double>()), depth);
    if (depth < 0) return -cosine;
    if (r(Uniform<double>()) >= survival) return 0;
    cosine = r(Uniform<double>(-1, 1));
  }
}

bool simulate(std::int64_t particles) {
  StatefulRNG g(Philox4x32(42));
  const auto streams = g.streams();
  const Kokkos::Timer timer;
  example::ProgressMeter meter(particles);
  // Integer sums do not depend on their order, as floating-point ones would.
  std::int64_t reflected = 0;
  std::uint64_t digest = 0;
  for (std::int64_t first = 0; first < particles; first += batch) {
    std::int64_t count = 0;
    std::uint64_t terms = 0;
    Kokkos::parallel_reduce(
        "albedo", example::Each(first, std::min(first + batch, particles)),
        KOKKOS_LAMBDA(std::int64_t id, std::int64_t& own_count, std::uint64_t& own_terms) {
          const double cosine = follow(streams(id));
          own_count += cosine > 0 ? 1 : 0;
          own_terms += example::digest_term(id, cosine);
        },
        count, terms);
    reflected += count;
    digest += terms;
    meter.show(first + batch);
  }

  const double share = static_cast<double>(reflected) / static_cast<double>(particles);
  const double error = std::sqrt(share * (1 - share) / static_cast<double>(particles));
  std::printf("threads %-3d reflected %.6f +- %.6f (exact %.6f)  digest %016" PRIx64 "  %.2f s\n",
              Kokkos::DefaultExecutionSpace().concurrency(), share, error, exact, digest, timer.seconds());
  return std::abs(share - exact) < 5 * error;
}

}  // namespace

int main(int argc, char** argv) {
  std::int64_t particles = 10'000'000;
  return example::run(argc, argv,
                      {"albedo",
                       "Finds the share of particles that a scattering half-space reflects.",
                       {{"--particles", "to follow", &particles, 1000, 100'000'000'000}}},
                      [&] { return simulate(particles); });
}
