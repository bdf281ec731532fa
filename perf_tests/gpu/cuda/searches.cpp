#include <curand_kernel.h>
#include <thrust/binary_search.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_scan.cuh>

#include "thrust_policy.hpp"

namespace bench::gpu {
namespace {

// Each gives point i between 0 and the total of the weights.

struct StoredPoints {
  const double *uniforms, *total;

  __device__ double operator()(int i) const { return uniforms[i] * *total; }
};

struct PhiloxPoints {
  const double* total;

  __device__ double operator()(int i) const {
    const uint4 x = curand_Philox4x32_10({static_cast<unsigned>(i), 0, 0, 0}, {42, 0});
    return static_cast<double>((uint64_t{x.x} << 32 | x.y) >> 11) * 0x1p-53 * *total;
  }
};

struct CombPoints {
  double spacing;
  const double* total;

  __device__ double operator()(int i) const { return (i + 0.37) * spacing * *total; }
};

template <class Points, class Index>
Work search(const std::shared_ptr<double>& sums, int64_t n, Points points, Index* out, int64_t count) {
  const thrust::transform_iterator<Points, thrust::counting_iterator<int>, double, double> values(
      thrust::counting_iterator<int>(0), points);
  return with_thrust([=](const auto& policy) {
    thrust::upper_bound(policy, sums.get(), sums.get() + n, values, values + count, out);
  });
}

}  // namespace

Ways cub_running_sums(const double* weights, double* sums, int64_t n) {
  return {with_temporary([=, on = stream()](void* temporary, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(temporary, bytes, weights, sums, static_cast<int>(n), on);
  })};
}

Ways thrust_weighted_draws(const double* weights, int64_t n, const double* uniforms, int64_t* out,
                           int64_t draws) {
  const auto sums = device_array<double>(n);
  const Work add_up = cub_running_sums(weights, sums.get(), n).front();
  add_up();
  wait_for_device();
  const double* const total = sums.get() + n - 1;
  return {search(sums, n, StoredPoints{uniforms, total}, out, draws),
          search(sums, n, PhiloxPoints{total}, out, draws)};
}

Ways thrust_resample(const double* weights, int64_t n, int* parents) {
  const auto sums = device_array<double>(n);
  const Work add_up = cub_running_sums(weights, sums.get(), n).front();
  const Work lay_comb =
      search(sums, n, CombPoints{1 / static_cast<double>(n), sums.get() + n - 1}, parents, n);
  return {[=] {
    add_up();
    lay_comb();
  }};
}

}  // namespace bench::gpu
