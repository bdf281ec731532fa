// Permutations and shuffles within segments.
#include "work.hpp"

namespace bench::gpu {
namespace {

void rows(const std::string& lengths, int64_t shortest, int64_t longest) {
  const std::string indices_name = "indices, " + lengths;
  const std::string doubles_name = "doubles, " + lengths;
  if (!is_selected(indices_name) && !is_selected(doubles_name)) return;
  const int64_t n = scaled(large);
  StatefulRNG sizes(Philox4x32(1));
  std::vector<int> starts{0};
  while (starts.back() < n)
    starts.push_back(static_cast<int>(std::min(n, starts.back() + sizes(Range<int64_t>(shortest, longest)))));
  const Array<int> offsets("offsets", starts.size());
  Kokkos::deep_copy(offsets, Kokkos::View<const int*, Kokkos::HostSpace>(starts.data(), starts.size()));

  const Array<int> order("order", n);
  const Array<double> values("values", n);
  const auto keys = drawn(Bits<uint64_t>(), n);
  compare(indices_name, n, calling([=](auto& exec, auto& g, auto& workspace) {
            segmented_randperm_fill(exec, g, offsets, order, workspace);
          }),
          {{"CUB sort of the keys", report, cub_segmented_sort(keys.data(), order.data(), starts)}});
  compare(doubles_name, n, calling([=](auto& exec, auto& g, auto& workspace) {
            segmented_shuffle_inplace(exec, g, offsets, values, workspace);
          }),
          {});
}

}  // namespace

void segments() {
  section("Segmented shuffles of 2^24", Unit::microseconds);
  rows("segments of 2 to 8", 2, 8);
  rows("segments of 2 to 200", 2, 200);
  rows("segments of 1,000 to 10,000", 1000, 10'000);
  rows("segments of 2^21 to 2^23", scaled(1 << 21), scaled(1 << 23));
}

}  // namespace bench::gpu
