// Shuffles and samples 2^24 elements, beside the standard library. scripts/bench has the full comparison.
#include <kybos/kybos.hpp>

#include "support/run.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace {

using namespace kybos;
using Exec = Kokkos::DefaultExecutionSpace;

constexpr int size = 1 << 24;

/// At best.
template <class Work>
double milliseconds(const Work& work) {
  double best = 1e9;
  for (int run = 0; run < 3; ++run) {
    const Kokkos::Timer timer;
    work();
    Kokkos::fence();
    best = std::min(best, 1e3 * timer.seconds());
  }
  return best;
}

template <class Ours, class Theirs>
void compare(const char* name, const Ours& ours, const char* peer, const Theirs& theirs) {
  const double our_time = milliseconds(ours);
  const double their_time = milliseconds(theirs);
  std::printf("%-32s %7.1f %7.1f %6.1fx  %s\n", name, our_time, their_time, their_time / our_time, peer);
}

bool print_rates() {
  const Exec exec;
  StatefulRNG g(Philox4x32(42));
  const auto weights = rand_next(exec, g, Exponential<double>(), size);
  const auto items = randperm_next<int>(exec, g, size);
  const Kokkos::View<int*> drawn("drawn", size);
  const auto few = Kokkos::subview(drawn, std::pair(0, 100));

  std::mt19937_64 engine(42);  // NOLINT(*-msc32-c,*-msc51-cpp)
  const auto host_weights = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), weights);
  std::vector<int> listed(size);
  std::vector<int> out(size);
  std::iota(listed.begin(), listed.end(), 0);
  const auto std_shuffle = [&] { std::shuffle(listed.begin(), listed.end(), engine); };

  std::printf("Milliseconds for 2^24 elements on %s, threads: %d; the standard library has one\n",
              Exec::name(), exec.concurrency());
  std::printf("%-32s %7s %7s\n", "", "Kybos", "std");
  compare("shuffle", [&] { shuffle_inplace(exec, g, items); }, "std::shuffle", std_shuffle);
  compare(
      "lazy permutation", [&] { permutation_fill(exec, permutation_next(g, size), drawn); }, "std::shuffle",
      std_shuffle);
  compare(
      "100 without replacement", [&] { randsample_fill(exec, g, items, few, Replace::no); }, "std::sample",
      [&] { std::sample(listed.begin(), listed.end(), out.begin(), 100, engine); });
  compare(
      "100,000 weighted, with a table",
      [&] {
        rand_fill(exec, g, WeightTable<Exec::memory_space, int>(exec, weights),
                  Kokkos::subview(drawn, std::pair(0, 100000)));
      },
      "std::discrete_distribution",
      [&] {
        std::discrete_distribution<int> table(host_weights.data(), host_weights.data() + size);
        std::generate_n(out.begin(), 100000, [&] { return table(engine); });
      });

  randperm_fill(exec, g, items);
  const auto first =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), Kokkos::subview(items, std::pair(0, 3)));
  std::printf("A last permutation starts %d %d %d, on any machine and any number of threads.\n", first(0),
              first(1), first(2));
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv,
                      {"shuffle_rates", "Times Kybos's shuffles and samples beside the standard library's."},
                      print_rates);
}
