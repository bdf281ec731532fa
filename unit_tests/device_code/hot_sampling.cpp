// The sampling calls whose kernels must keep to registers, for scripts/check-cuda to read. They are never
// run.
#include <kybos/kybos.hpp>

namespace kybos::test {

void hot_sampling(const Kokkos::DefaultExecutionSpace& exec, StatefulRNG<Philox4x32>& g,
                  const Permutation& lazy, const Kokkos::View<double*>& weights,
                  const Kokkos::View<double*>& values, const Kokkos::View<double*>& sample,
                  const Kokkos::View<std::int64_t*>& indices) {
  rand_fill(exec, g, WeightTable(exec, weights), indices);
  randperm_fill(exec, g, indices);
  shuffle_inplace(exec, g, values);
  segmented_shuffle_inplace(exec, g, indices, values);
  permutation_fill(exec, lazy, indices);
  randsample_fill(exec, g, values, sample, Replace::no);
  randsample_fill(exec, g, values, weights, sample, Replace::no);
}

}  // namespace kybos::test
