// Small calls, each with a wait of its own.
#include "pools.hpp"

namespace bench::gpu {
namespace {

struct Nothing {
  KOKKOS_FUNCTION void operator()(int /*i*/) const {}
};

void row(const std::string& name, const Work& ours, std::vector<Peer> peers) {
  const auto waiting = [](const Work& work) -> Work {
    return [work] {
      work();
      wait_for_device();
    };
  };
  for (Peer& peer : peers) std::ranges::transform(peer.ways, peer.ways.begin(), waiting);
  compare(name, 1, waiting(ours), peers);
}

}  // namespace

void latencies() {
  section("Small calls, from the launch to the end of the wait", Unit::microseconds);
  constexpr int n = 1000;
  const Pools pools;
  const Array<float> floats("floats", n);
  const Array<double> values("values", n);
  const Array<int> indices("indices", n);
  const Array<int> ten("ten", 10);
  const Array<int64_t> draws("draws", n);
  const auto weights = drawn(UniformOpen<double>(), n);
  const Peer empty{"an empty kernel", report, {[policy = Kokkos::RangePolicy<Device>(0, 1)] {
                     Kokkos::parallel_for(policy, Nothing());
                   }}};

  for (const int count : {16, n}) {
    const Array<float> view(floats.data(), count);
    row("a fill of " + std::to_string(count) + " floats", kybos_fill(Uniform<float>(), view),
        {empty,
         {"cuRAND", report, curand::uniform(view.data(), count)},
         {"Kokkos::fill_random", report, pools.fill_random(view, 0.0F, 1.0F)}});
  }
  row("a permutation of 1000", calling([=](auto& exec, auto& g, auto&) { randperm_fill(exec, g, indices); }),
      {{"thrust::shuffle", report, thrust_permutation(indices.data(), n)}});
  row("a shuffle of 1000 doubles",
      calling([=](auto& exec, auto& g, auto& workspace) { shuffle_inplace(exec, g, values, workspace); }),
      {{"thrust::shuffle", report, thrust_shuffle(values.data(), n)}});
  row("1000 draws from a table", kybos_fill(WeightTable(weights), draws),
      {{"thrust::upper_bound", report,
        thrust_weighted_draws(weights.data(), n, weights.data(), draws.data(), n)}});
  row("10 of 1000, weighted, no replacement", calling([=](auto& exec, auto& g, auto& workspace) {
        randsample_fill(exec, g, Range<int>(1, n), weights, ten, Replace::no, workspace);
      }),
      {empty});
}

}  // namespace bench::gpu
