#include <kybos/fill/instruction_set.hpp>

#include <Kokkos_Core.hpp>

#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>

#include "harness.hpp"

namespace {

constexpr const char* usage =
    "Usage: kybos_bench [--only TEXT] [--isa NAME] [--kokkos-num-threads=N]\n"
    "With one thread it times Kybos beside its peers; with more, beside one thread.\n";

void read_options(int argc, char** argv) {
  for (int i = 1; i < argc; i += 2) {
    const std::string option = argv[i];
    if (option != "--only" && option != "--isa")
      throw std::invalid_argument("unknown option '" + option + "'");
    if (i + 1 == argc) throw std::invalid_argument(option + " needs a value");
    if (option == "--only") {
      bench::select(argv[i + 1]);
    } else {
      kybos::use_instruction_set(argv[i + 1]);
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  read_options(argc, argv);
#ifdef KYBOS_BENCH_KERNELS_ONLY
  bench::kernels();
#else
  if (Kokkos::DefaultHostExecutionSpace().concurrency() > 1) {
    bench::threads();
    bench::sampling_threads();
  } else {
    bench::fills();
    bench::distributions();
    bench::shapes();
    bench::generators();
    bench::kernels();
    bench::permutations();
    bench::samples();
    bench::vectors();
    bench::logits();
    bench::adapters();
  }
#endif
  bench::summarise();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n%s", error.what(), usage);
  return 2;
}
