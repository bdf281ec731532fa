// Mistakes that must not compile. CMakeLists.txt defines one name at a time, and says which message it
// expects.
#include <kybos/kybos.hpp>

int main() {  // NOLINT(*-exception-escape)
  const Kokkos::View<double*> view;
  using namespace kybos;
  const Philox4x32 rng(1);
  const Kokkos::DefaultExecutionSpace exec;
  static_cast<void>(rand_fill(exec, rng, Uniform<double>(), view));
#if defined(WRONG_ELEMENT)
  static_cast<void>(rand_fill(exec, rng, Uniform<float>(), view));
#elif defined(CONST_DESTINATION)
  static_cast<void>(rand_fill(exec, rng, Uniform<double>(), Kokkos::View<const double*>(view)));
#elif defined(DROPPED_GENERATOR)
  rand_fill(exec, rng, Uniform<double>(), view);
#elif defined(STREAMS_OF_2X32)
  static_cast<void>(streams_next(Philox2x32(1)));
#elif defined(INTEGER_UNIFORM)
  static_cast<void>(rand_at(rng, Uniform<int>(1, 6), 0));
#elif defined(CONTAINER_WITHOUT_SERIAL)
  std::vector<double> values(3);
  static_cast<void>(rand_fill(rng, Uniform<double>(), values));
#elif defined(CONST_STATEFUL)
  const StatefulRNG g(rng);
  rand_fill(exec, g, Uniform<double>(), view);
#elif defined(REAL_ID)
  static_cast<void>(subrng(rng, 1.5));
#endif
}
