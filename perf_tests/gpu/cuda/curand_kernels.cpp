// Kernels that use their draws, as a user of cuRAND's device API would write them.
#include <curand_kernel.h>

#include <cub/block/block_reduce.cuh>

#include "device.hpp"

namespace bench::gpu::curand {
namespace {

using State = curandStatePhilox4_32_10_t;
constexpr int threads = 256;

unsigned blocks_for(int64_t items) { return static_cast<unsigned>((items + threads - 1) / threads); }

template <int Count, bool Normal>
__global__ void sum_draws(double* out, int64_t items, uint64_t seed) {
  const int64_t i = int64_t{blockIdx.x} * threads + threadIdx.x;
  if (i >= items) return;
  State state;
  curand_init(seed, i, 0, &state);
  double sum = 0;
  for (int j = 0; j < Count; j += 2) {
    const double2 x = Normal ? curand_normal2_double(&state) : curand_uniform2_double(&state);
    sum += Count == 1 ? x.x : x.x + x.y;
  }
  out[i] = sum;
}

template <bool Normal>
Ways sums(double* out, int64_t items, int count) {
  const auto kernel = count == 1   ? sum_draws<1, Normal>
                      : count == 4 ? sum_draws<4, Normal>
                                   : sum_draws<32, Normal>;
  return {[=, on = stream()] { kernel<<<blocks_for(items), threads, 0, on>>>(out, items, 42); }};
}

using Best = cub::KeyValuePair<int, float>;

/// The best of the columns from `first` on, `step` apart.
__device__ Best best_of(const float* row, int columns, int first, int step, uint64_t seed) {
  State state;
  curand_init(seed, int64_t{blockIdx.x} * blockDim.x + threadIdx.x, 0, &state);
  Best best(0, -INFINITY);
  for (int j = first; j < columns;) {
    const float4 u = curand_uniform4(&state);
    const float uniforms[] = {u.x, u.y, u.z, u.w};
#pragma unroll
    for (int k = 0; k < 4; ++k, j += step) {
      if (j >= columns) continue;
      const float score = row[j] - logf(-logf(uniforms[k]));
      if (score > best.value) best = Best(j, score);
    }
  }
  return best;
}

__global__ void max_by_thread(const float* logits, int rows, int columns, int* out, uint64_t seed) {
  const int64_t r = int64_t{blockIdx.x} * threads + threadIdx.x;
  if (r < rows) out[r] = best_of(logits + r * columns, columns, 0, 1, seed).key;
}

template <int Threads>
__global__ void max_by_block(const float* logits, int columns, int* out, uint64_t seed) {
  using Reduce = cub::BlockReduce<Best, Threads>;
  __shared__ typename Reduce::TempStorage storage;
  const Best own = best_of(logits + int64_t{blockIdx.x} * columns, columns, threadIdx.x, Threads, seed);
  const Best best = Reduce(storage).Reduce(own, cub::ArgMax());
  if (threadIdx.x == 0) out[blockIdx.x] = best.key;
}

template <int Threads>
Work with_blocks_of(const float* logits, int rows, int columns, int* out) {
  return [=, on = stream()] { max_by_block<Threads><<<rows, Threads, 0, on>>>(logits, columns, out, 42); };
}

}  // namespace

Ways sums_of_uniforms(double* out, int64_t items, int count) { return sums<false>(out, items, count); }

Ways sums_of_normals(double* out, int64_t items, int count) { return sums<true>(out, items, count); }

Ways gumbel_max(const float* logits, int rows, int columns, int* out) {
  if (columns <= 32)
    return {[=, on = stream()] {
      max_by_thread<<<blocks_for(rows), threads, 0, on>>>(logits, rows, columns, out, 42);
    }};
  return {with_blocks_of<32>(logits, rows, columns, out), with_blocks_of<128>(logits, rows, columns, out),
          with_blocks_of<1024>(logits, rows, columns, out)};
}

}  // namespace bench::gpu::curand
