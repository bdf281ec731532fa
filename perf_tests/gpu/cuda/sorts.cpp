#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include <numeric>

#include "device.hpp"

namespace bench::gpu {
namespace {

/// The indices to sort, and room for the sorted keys.
struct Arrays {
  std::shared_ptr<int> indices;
  std::shared_ptr<uint64_t> sorted;

  explicit Arrays(int64_t n) : sorted(device_array<uint64_t>(n)) {
    std::vector<int> values(n);
    std::iota(values.begin(), values.end(), 0);
    indices = device_copy(values);
  }
};

Work radix_sort(const Arrays& arrays, const uint64_t* keys, int* order, int first, int last) {
  return with_temporary([=, on = stream()](void* temporary, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(temporary, bytes, keys + first, arrays.sorted.get() + first,
                                           arrays.indices.get() + first, order + first, last - first, 0, 64,
                                           on);
  });
}

}  // namespace

Ways cub_sort(const uint64_t* keys, int* order, int64_t n) {
  return {radix_sort(Arrays(n), keys, order, 0, static_cast<int>(n))};
}

Ways cub_segmented_sort(const uint64_t* keys, int* order, const std::vector<int>& offsets) {
  const int n = offsets.back();
  const int segments = static_cast<int>(offsets.size()) - 1;
  const Arrays arrays(n);
  // The segmented sort gives a segment one block at most, so a few huge ones are far quicker one by one.
  if (segments <= 16) {
    Ways each;
    for (int s = 0; s < segments; ++s)
      each.push_back(radix_sort(arrays, keys, order, offsets[s], offsets[s + 1]));
    return {[each] {
      for (const Work& sort : each) sort();
    }};
  }
  return {
      with_temporary([=, starts = device_copy(offsets), on = stream()](void* temporary, std::size_t& bytes) {
        return cub::DeviceSegmentedSort::SortPairs(temporary, bytes, keys, arrays.sorted.get(),
                                                   arrays.indices.get(), order, n, segments, starts.get(),
                                                   starts.get() + 1, on);
      })};
}

}  // namespace bench::gpu
