// Particles enter a half-space along its normal and scatter isotropically, surviving each collision with
// probability 0.9. What share comes back out? Each particle has its own stream, so the answer has the same
// bits on any number of threads.
#include <kybos/kybos.hpp>

#include <charconv>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <string_view>

namespace {

using namespace kybos;

constexpr double survival = 0.9;
constexpr double exact = 0.414947;  // 1 - sqrt(1 - survival) H(1), with Chandrasekhar's H-function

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

struct Tally {
  std::int64_t reflected = 0;
  std::uint64_t digest = 0;  // of who left at which angle
};

/// Integer sums do not depend on their order, as floating-point ones would.
Tally simulate(std::int64_t particles) {
  StatefulRNG g(Philox4x32(42));
  const auto streams = g.streams();
  Tally tally;
  Kokkos::parallel_reduce(
      "albedo", Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>(0, particles),
      KOKKOS_LAMBDA(std::int64_t id, std::int64_t& reflected, std::uint64_t& digest) {
        const double cosine = follow(streams(id));
        reflected += cosine > 0 ? 1 : 0;
        digest += Kokkos::bit_cast<std::uint64_t>(cosine) * static_cast<std::uint64_t>(2 * id + 1);
      },
      tally.reflected, tally.digest);
  return tally;
}

bool read_count(std::string_view text, std::int64_t& count) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  return error == std::errc() && end == text.data() + text.size() && count >= 1000;
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(*-exception-escape)
  std::int64_t particles = 10'000'000;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (argc > 2 || (argc == 2 && !read_count(argv[1], particles))) {
    std::fprintf(stderr, "Usage: albedo [PARTICLES], where that is a whole number from 1000 up, in digits\n");
    return 2;
  }

  const Kokkos::Timer timer;
  const Tally tally = simulate(particles);
  const double share = static_cast<double>(tally.reflected) / static_cast<double>(particles);
  const double error = std::sqrt(share * (1 - share) / static_cast<double>(particles));
  std::printf("threads %-3d reflected %.6f +- %.6f (exact %.6f)  digest %016" PRIx64 "  %.2f s\n",
              Kokkos::DefaultExecutionSpace().concurrency(), share, error, exact, tally.digest,
              timer.seconds());
  return std::abs(share - exact) < 5 * error ? 0 : 1;
}
