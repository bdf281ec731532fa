// A host fill takes nothing from the heap. This is a program of its own, because it replaces operator new.
#include <kybos/kybos.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace {
std::atomic<int> allocations{0};  // NOLINT(*-avoid-non-const-global-variables)
}

// NOLINTBEGIN(*-no-malloc)
void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
// NOLINTEND(*-no-malloc)

int main(int argc, char** argv) {  // NOLINT(*-exception-escape)
  using namespace kybos;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultHostExecutionSpace host;
  const Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace> view(
      "a label too long to fit in a string", 300, 300);
  const Pick pick(std::vector{1.0, 2.0});
  StatefulRNG g(Philox4x32(1));

  const int before = allocations;
  rand_fill(host, g, Normal<double>(), view);
  rand_fill(host, g, pick, Kokkos::subview(view, Kokkos::ALL, 0));
  rand_fill(serial, g, Uniform<double>(), view);
  const int during = allocations - before;
  std::printf("%d allocations before the fills, %d during them\n", before, during);
  return before > 0 && during == 0 ? 0 : 1;
}
