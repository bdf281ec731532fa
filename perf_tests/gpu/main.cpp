#include <Kokkos_Core.hpp>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "peers.hpp"
#include "sections.hpp"

namespace bench::gpu {
namespace {

constexpr const char* usage =
    "Usage: kybos_bench_gpu [--only TEXT] [--shrink N] [--kokkos-device-id=N]\n"
    "Times Kybos beside its peers on a GPU, and prints each ratio (the peer's time over ours) and its "
    "target.\n"
    "  --only TEXT   only the rows whose section or name contains TEXT\n"
    "  --shrink N    a trial: divide the sizes by 2^N, time each row once, and judge no target\n";

int& halvings() {
  static int count = 0;
  return count;
}

void shrink(const std::string& text) {
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, halvings());
  if (error != std::errc() || stop != end || halvings() < 1 || halvings() > 30)
    throw std::invalid_argument("--shrink needs a whole number from 1 to 30, not '" + text + "'");
  only_try();
}

/// Returns whether to go on. It needs no device, so it comes before Kokkos starts.
bool read_options(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    const std::string option = argv[i];
    if (option.starts_with("--kokkos-")) continue;
    if (option == "--help" || option == "-h") return false;
    if (option != "--only" && option != "--shrink")
      throw std::invalid_argument("unknown option '" + option + "'");
    if (++i == argc) throw std::invalid_argument(option + " needs a value");
    if (option == "--only") {
      select(argv[i]);
    } else {
      shrink(argv[i]);
    }
  }
  return true;
}

void print_table() {
  print_card();
  if (halvings() > 0) {
    std::printf(
        "A trial: the sizes are 2^%d times smaller than their names say, and the times mean nothing.\n",
        halvings());
  } else {
    std::printf("The targets are for an H100. Times include the wait for the device.\n");
  }
  wait_by(wait_for_device);
  for (const auto rows :
       {fills, permutations, samples, shapes, generators, segments, logits, kernels, latencies})
    rows();
  summarise();
}

}  // namespace

int64_t scaled(int64_t size) { return std::max<int64_t>(size >> halvings(), 16); }

}  // namespace bench::gpu

int main(int argc, char** argv) try {
  using namespace bench::gpu;
  try {
    if (!read_options(argc, argv)) return std::fputs(usage, stdout) < 0 ? 1 : 0;
  } catch (const std::invalid_argument& error) {
    std::fprintf(stderr, "%s\n%s", error.what(), usage);
    return 2;
  }
  const Kokkos::ScopeGuard kokkos(argc, argv);
  print_table();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
