// Estimates pi, with a stream for each dart. The count is the same on any back end and number of threads.
#include <kybos/kybos.hpp>

#include <cstdio>

int main(int argc, char** argv) {  // NOLINT(*-exception-escape)
  const Kokkos::ScopeGuard kokkos(argc, argv);
  kybos::StatefulRNG g(kybos::Philox4x32(42));
  const auto streams = g.streams();
  int hits = 0;
  Kokkos::parallel_reduce(
      1'000'000,
      KOKKOS_LAMBDA(int i, int& sum) {
        const auto dart = streams(i).draw<2>(kybos::Range<long long>(0, (1 << 30) - 1));
        sum += dart[0] * dart[0] + dart[1] * dart[1] < 1LL << 60 ? 1 : 0;
      },
      hits);
  std::printf("pi is about %.6f\n", 4e-6 * hits);
  return Kokkos::abs(4e-6 * hits - Kokkos::numbers::pi) < 0.01 ? 0 : 1;
}
