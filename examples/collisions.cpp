// Collision pairs in each cell, as in a direct simulation of a gas. Molecules that start with one speed relax
// to a Maxwellian. Atomics sort them into cells in no fixed order, but the pairs go by ids, so the result has
// the same bits on any number of threads.
#include <kybos/kybos.hpp>

#include "support/run.hpp"

namespace {

using namespace kybos;
using example::Each;
using Integers = Kokkos::View<std::int64_t*>;

struct Gas {
  Kokkos::View<double*> x;  // on a ring, in cells
  Kokkos::View<double* [3]> v;
  Integers offsets;  // where each cell starts among the ids
  Integers ids;
};

/// Moves the molecules, and lists those of each cell. A speed of 1 makes a lap, and 64 more keep x positive.
void fly_and_sort(const Gas& gas, std::int64_t cells) {
  const auto ring = static_cast<double>(cells);
  const auto cell_of = KOKKOS_LAMBDA(std::int64_t id) {
    return static_cast<std::int64_t>(gas.x(id)) % cells;
  };
  Kokkos::deep_copy(gas.offsets, 0);
  Kokkos::parallel_for(
      "fly", Each(0, gas.x.size()), KOKKOS_LAMBDA(std::int64_t id) {
        gas.x(id) = Kokkos::fmod(Kokkos::fma(gas.v(id, 0) + 64, ring, gas.x(id)), ring);
        Kokkos::atomic_inc(&gas.offsets(cell_of(id)));
      });
  Kokkos::parallel_scan(
      "ends", Each(0, cells + 1), KOKKOS_LAMBDA(std::int64_t cell, std::int64_t& sum, bool is_final) {
        sum += gas.offsets(cell);
        if (is_final) gas.offsets(cell) = sum;
      });
  Kokkos::parallel_for(
      "list", Each(0, gas.x.size()),
      KOKKOS_LAMBDA(std::int64_t id) { gas.ids(Kokkos::atomic_dec_fetch(&gas.offsets(cell_of(id)))) = id; });
}

/// Pairs the neighbours in each cell's list, and returns how many molecules that takes.
std::int64_t collide(const Gas& gas, std::int64_t cells, const Streams<Philox4x32>& streams) {
  std::int64_t collided = 0;
  Kokkos::parallel_reduce(
      "collide", Each(0, cells),
      KOKKOS_LAMBDA(std::int64_t cell, std::int64_t& sum) {
        auto r = streams(cell);
        for (auto k = gas.offsets(cell); k + 1 < gas.offsets(cell + 1); k += 2, sum += 2) {
          const auto a = Kokkos::subview(gas.v, gas.ids(k), Kokkos::ALL);
          const auto b = Kokkos::subview(gas.v, gas.ids(k + 1), Kokkos::ALL);
          double square = 0;
          for (int j = 0; j < 3; ++j) square = Kokkos::fma(a(j) - b(j), a(j) - b(j), square);
          const auto direction = r(Direction<double, 3>());
          for (unsigned j = 0; j < 3; ++j) {
            const double both = a(j) + b(j);
            a(j) = Kokkos::fma(Kokkos::sqrt(square), direction[j], both) / 2;
            b(j) = Kokkos::fma(Kokkos::sqrt(square), -direction[j], both) / 2;
          }
        }
      },
      collided);
  return collided;
}

bool simulate(std::int64_t cells, std::int64_t steps) {
  const auto n = static_cast<std::size_t>(20 * cells);
  StatefulRNG g(Philox4x32(42));
  const Gas gas{rand_next(g, Uniform<double>(0, static_cast<double>(cells)), n),
                Kokkos::View<double* [3]>("v", n), Integers("offsets", cells + 1), Integers("ids", n)};
  rand_fill(g, Direction<double, 3>(), gas.v);

  double exact = 1;  // the mean of v^4, whose gap to 5/3 each collision shrinks by a third
  Workspace workspace;
  example::ProgressMeter meter(steps);
  for (std::int64_t step = 1; step <= steps; ++step) {
    fly_and_sort(gas, cells);
    keyed_shuffle_inplace(g.streams(), gas.offsets, gas.ids, workspace);
    const std::int64_t collided = collide(gas, cells, g.streams());
    exact += (5.0 / 3 - exact) / 3 * static_cast<double>(collided) / static_cast<double>(n);
    meter.show(step);
  }

  double moment = 0;
  std::uint64_t digest = 0;
  Kokkos::parallel_reduce(
      "tally", Each(0, n),
      KOKKOS_LAMBDA(std::int64_t id, double& sum, std::uint64_t& terms) {
        sum +=
            Kokkos::pow(Kokkos::hypot(gas.v(id, 0), gas.v(id, 1), gas.v(id, 2)), 4) / static_cast<double>(n);
        terms += example::digest_term(id, gas.v(id, 0));
      },
      moment, digest);
  const double error = 1.2 / std::sqrt(static_cast<double>(n));  // as in equilibrium, at a fixed energy
  std::printf("mean of v^4 %.4f +- %.4f (exact %.4f)  digest %016" PRIx64 "\n", moment, error, exact, digest);
  return std::abs(moment - exact) < 5 * error;
}

}  // namespace

int main(int argc, char** argv) {
  std::int64_t cells = 50'000;
  std::int64_t steps = 4;
  return example::run(argc, argv,
                      {"collisions",
                       "Relaxes a gas by random pairs in each cell.",
                       {{"--cells", "with 20 molecules each, on average", &cells, 100},
                        {"--steps", "of flight and collision", &steps, 0}}},
                      [&] { return simulate(cells, steps); });
}
