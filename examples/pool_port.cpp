// One kernel, before and after a port from a Kokkos pool. Three lines differ. Run it on 1 thread and on
// several: only the second result stays the same.
#include <kybos/interop/random_pool.hpp>

#include "support/run.hpp"

#include <Kokkos_Random.hpp>

namespace {

using example::Each;
using Positions = Kokkos::View<double*>;

/// Takes a diffusing particle through a unit of time. The port leaves such code alone.
template <class Generator>
KOKKOS_FUNCTION double moved(double x, Generator& generator) {
  const double jump = Kokkos::rand<Generator, double>::draw(generator, -1, 1);
  return x + jump + generator.normal();
}

constexpr double variance_of_move = 1.0 / 3 + 1;

namespace before {

using Pool = Kokkos::Random_XorShift64_Pool<>;

void diffuse(const Positions& x, std::int64_t steps) {
  const Pool pool(42);
  example::ProgressMeter meter(steps);
  for (std::int64_t step = 1; step <= steps; meter.show(step++)) {
    Kokkos::parallel_for(
        "before", Each(0, x.size()), KOKKOS_LAMBDA(std::int64_t i) {
          auto generator = pool.get_state();
          x(i) = moved(x(i), generator);
          pool.free_state(generator);
        });
  }
}

}  // namespace before

namespace after {

using Pool = kybos::RandomPool<>;  // 1. the type

void diffuse(const Positions& x, std::int64_t steps) {
  const Pool pool(42, x.size());  // 2. a state for each item; under MPI, add the global id of the first
  example::ProgressMeter meter(steps);
  for (std::int64_t step = 1; step <= steps; meter.show(step++)) {
    Kokkos::parallel_for(
        "after", Each(0, x.size()), KOKKOS_LAMBDA(std::int64_t i) {
          auto generator = pool.get_state(i);  // 3. the item's own
          x(i) = moved(x(i), generator);
          pool.free_state(generator);
        });
  }
}

}  // namespace after

bool report(const char* name, void (*diffuse)(const Positions&, std::int64_t), std::int64_t particles,
            std::int64_t steps) {
  const Positions x("x", static_cast<std::size_t>(particles));
  const Kokkos::Timer timer;
  diffuse(x, steps);
  double squares = 0;
  std::uint64_t digest = 0;
  Kokkos::parallel_reduce(
      "tally", Each(0, particles),
      KOKKOS_LAMBDA(std::int64_t i, double& sum, std::uint64_t& terms) {
        sum += x(i) * x(i);
        terms += example::digest_term(i, x(i));
      },
      squares, digest);
  const double variance = squares / static_cast<double>(particles);
  const double exact = variance_of_move * static_cast<double>(steps);
  std::printf("%-6s  variance %.3f (exact %.3f)  digest %016" PRIx64 "  %.2f s\n", name, variance, exact,
              digest, timer.seconds());
  return std::abs(variance / exact - 1) < 6 * std::sqrt(2 / static_cast<double>(particles));
}

}  // namespace

int main(int argc, char** argv) {
  std::int64_t particles = 1'000'000;
  std::int64_t steps = 12;
  return example::run(
      argc, argv,
      {"pool_port",
       "Diffuses particles with a Kokkos pool, and then with Kybos's.",
       {{"--particles", "to move", &particles, 1000}, {"--steps", "kernels that move them", &steps}}},
      [&] {
        const bool first = report("before", before::diffuse, particles, steps);
        return report("after", after::diffuse, particles, steps) && first;
      });
}
