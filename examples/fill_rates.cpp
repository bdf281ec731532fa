// This machine's fill rates, beside Kokkos's own random numbers. scripts/bench has the full comparison.
#include <kybos/kybos.hpp>

#include "support/run.hpp"

#include <Kokkos_Random.hpp>

#include <algorithm>
#include <string>

namespace {

using namespace kybos;
using Exec = Kokkos::DefaultExecutionSpace;
using Pool = Kokkos::Random_XorShift64_Pool<Exec>;

constexpr int size = 1 << 20;

/// Millions of values a second, at best.
template <class Fill>
double rate(const Fill& fill) {
  double best = 1e9;
  for (int run = 0; run < 15; ++run) {
    const Kokkos::Timer timer;
    fill();
    Kokkos::fence();
    best = std::min(best, timer.seconds());
  }
  return size / best / 1e6;
}

template <class D, class ByKokkos>
void compare(const char* name, const D& distribution, const ByKokkos& by_kokkos) {
  const Kokkos::View<typename D::result_type*> view("view", size);
  StatefulRNG g(Philox4x32(42));
  const Pool pool(42);
  const double ours = rate([&] { rand_fill(Exec(), g, distribution, view); });
  const double theirs = rate([&] { by_kokkos(view, pool); });
  std::printf("%-16s %8.0f %8.0f %7.1fx\n", name, ours, theirs, ours / theirs);
}

/// Kokkos::fill_random has no normals, so this takes a state from the pool for every 128, as it does.
void normals_by_kokkos(const Kokkos::View<double*>& view, const Pool& pool) {
  Kokkos::parallel_for(
      size / 128, KOKKOS_LAMBDA(int run) {
        auto state = pool.get_state();
        for (int i = 0; i < 128; ++i) view(128 * run + i) = state.normal();
        pool.free_state(state);
      });
}

bool print_rates() {
  std::printf("Millions of values a second on %s, threads: %d, host instruction set: %s\n", Exec::name(),
              Exec().concurrency(), std::string(instruction_set()).c_str());
  std::printf("%-16s %8s %8s\n", "", "Kybos", "Kokkos");
  compare("uniform float", Uniform<float>(),
          [](const auto& view, const auto& pool) { Kokkos::fill_random(Exec(), view, pool, 1.0F); });
  compare("uniform double", Uniform<double>(),
          [](const auto& view, const auto& pool) { Kokkos::fill_random(Exec(), view, pool, 1.0); });
  compare("range 1 to 6", Range<int>(1, 6),
          [](const auto& view, const auto& pool) { Kokkos::fill_random(Exec(), view, pool, 1, 7); });
  compare("normal double", Normal<double>(), normals_by_kokkos);
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, {"fill_rates", "Times Kybos's fills beside Kokkos's own random numbers."},
                      print_rates);
}
