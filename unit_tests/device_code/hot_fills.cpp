// The fills whose kernels must keep to registers, for scripts/check-cuda to read. They are never run.
#include <kybos/kybos.hpp>

namespace kybos::test {

using Device = Kokkos::DefaultExecutionSpace;
using Stateful = StatefulRNG<Philox4x32>;

template <class D>
void fill_both_ranks(const Device& exec, Stateful& g, const D& distribution, void* data, std::size_t n) {
  using T = typename D::result_type;
  rand_fill(exec, g, distribution, Kokkos::View<T*>(static_cast<T*>(data), n));
  rand_fill(exec, g, distribution, Kokkos::View<T**, Kokkos::LayoutLeft>(static_cast<T*>(data), n, n));
}

void hot_fills(const Device& exec, Stateful& g, void* data, std::size_t n) {
  fill_both_ranks(exec, g, Bits<std::uint32_t>(), data, n);
  fill_both_ranks(exec, g, Bits<std::uint64_t>(), data, n);
  fill_both_ranks(exec, g, Uniform<float>(), data, n);
  fill_both_ranks(exec, g, Uniform<double>(), data, n);
  fill_both_ranks(exec, g, Range<int>(1, 6), data, n);
  fill_both_ranks(exec, g, Normal<float>(), data, n);
  fill_both_ranks(exec, g, Normal<double>(), data, n);
  fill_both_ranks(exec, g, Exponential<float>(), data, n);
  fill_both_ranks(exec, g, Exponential<double>(), data, n);
}

}  // namespace kybos::test
