// Mistakes that must not compile. CMakeLists.txt defines one name at a time, and says which message it
// expects.
#include <kybos/kybos.hpp>
#ifdef WITH_MPI
#include <kybos/mpi.hpp>
#endif
#ifdef WITH_POOL
#include <kybos/interop/random_pool.hpp>
#endif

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
#elif defined(DRAW_MISTAKES)
  StatefulRNG g(rng);
  std::as_const(g)(Normal<double>());
  g(view);
  g.streams()(Normal<double>());
  rng(Normal<double>());
#elif defined(REAL_ID)
  static_cast<void>(subrng(rng, 1.5));
#elif defined(REAL_INDICES)
  static_cast<void>(randperm_fill(exec, rng, view));
#elif defined(WRONG_SAMPLE_ELEMENT)
  static_cast<void>(randsample_fill(exec, rng, Range<int>(1, 6), view));
#elif defined(CONST_ROWS)
  static_cast<void>(shuffle_rows_inplace(exec, rng, view, Kokkos::View<const int*>()));
#elif defined(REAL_OFFSETS)
  static_cast<void>(segmented_shuffle_inplace(exec, rng, view, view));
#elif defined(COUNT_AFTER_REPLACE)
  static_cast<void>(randsample_next(rng, view, Replace::no, 5));
#elif defined(TEMPORARY_WEIGHTS)
  static_cast<void>(WeightedPick(std::vector{1.0, 2.0}));
#elif defined(UNSIGNED_CDF)
  static_cast<void>(FromCdf([](std::size_t k) { return k < 3 ? 0.5 : 1.0; }));
#elif defined(FEW_WEIGHTS)
  static_cast<void>(Multinomial<4>(10, {1, 2}));
#elif defined(INTEGER_GAMMA)
  static_cast<void>(Gamma(2, 1));
#elif defined(STATE_WITHOUT_INDEX)
  static_cast<void>(RandomPool<>(42, 10).get_state());
#elif defined(POOL_WITHOUT_COUNT)
  const RandomPool<> pool(42);
#elif defined(STRINGS_BETWEEN_RANKS)
  static_cast<void>(mpi::shuffle_inplace(MPI_COMM_WORLD, serial, rng, std::vector<std::string>(3)));
#elif defined(OTHER_ROW_ELEMENTS)
  static_cast<void>(mpi::shuffle_rows_fill(MPI_COMM_WORLD, exec, rng, view, Kokkos::View<char*>()));
#elif defined(CONST_BANK)
  static_cast<void>(mpi::resample_rows_inplace(MPI_COMM_WORLD, exec, rng, view, 5, std::as_const(view)));
#elif defined(WRONG_SPACE)  // for scripts/check-cuda
  const Kokkos::View<double*, Kokkos::HostSpace> on_host;
#if WRONG_SPACE == 1
  static_cast<void>(rand_fill(exec, rng, Uniform<double>(), on_host));
#elif WRONG_SPACE == 2
  static_cast<void>(WeightTable(exec, on_host));
#else
  static_cast<void>(randsample_fill(exec, rng, on_host, view));
#endif
#endif
}
