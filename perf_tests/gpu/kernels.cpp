// Draws inside a user's kernel: each item sums some draws from a stream of its own.
#include "pools.hpp"

namespace bench::gpu {
namespace {

template <int Count, class D>
struct ByStreams {
  Streams<Philox4x32> streams;
  Array<double> out;

  KOKKOS_FUNCTION void operator()(int i) const {
    auto r = streams(i);
    double sum = 0;
    for (int j = 0; j < Count; ++j) sum += r(D());
    out(i) = sum;
  }
};

/// Each of `threads` threads keeps a state for its items. That is not reproducible, but the quickest.
template <int Count, bool IsNormal, class Pool>
struct ByPool {
  Pool pool;
  Array<double> out;
  int threads;

  KOKKOS_FUNCTION void operator()(int thread) const {
    auto state = pool.get_state();
    for (int i = thread; i < out.extent_int(0); i += threads) {
      double sum = 0;
      for (int j = 0; j < Count; ++j) sum += IsNormal ? state.normal() : state.drand();
      out(i) = sum;
    }
    pool.free_state(state);
  }
};

template <class Kernel>
Work launch(int count, const Kernel& kernel) {
  return [kernel, policy = Kokkos::RangePolicy<Device>(0, count)] { Kokkos::parallel_for(policy, kernel); };
}

template <int Count, class D>
void row(const Pools& pools, const Array<double>& out) {
  constexpr bool is_normal = std::is_same_v<D, Normal<double>>;
  const int items = out.extent_int(0);
  const int threads = std::min(items, Device().concurrency());
  const auto by_pool = [&]<class Pool>(const Pool& pool) {
    return launch(threads, ByPool<Count, is_normal, Pool>{pool, out, threads});
  };
  const auto by_curand = is_normal ? curand::sums_of_normals : curand::sums_of_uniforms;
  compare("streams(id), then " + std::to_string(Count) + (is_normal ? " normal" : " uniform"), items,
          launch(items, ByStreams<Count, D>{streams_next(Philox4x32(42)).value, out}),
          {{"cuRAND", report, by_curand(out.data(), items, Count)},
           {"Kokkos pools", report, pools.each(by_pool)}});
}

template <int... Count>
void rows(const Pools& pools, const Array<double>& out) {
  (row<Count, Uniform<double>>(pools, out), ...);
  (row<Count, Normal<double>>(pools, out), ...);
}

}  // namespace

void kernels() {
  section("Doubles inside a kernel of 2^24 items", Unit::microseconds);
  rows<1, 4, 32>(Pools(), Array<double>("out", scaled(large)));
}

}  // namespace bench::gpu
