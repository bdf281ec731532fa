// NVIDIA's libraries, on the stream of Kokkos's default instance. Each function gives the ways to do one job,
// with their temporaries allocated beforehand. All pointers are to device memory, and must outlive the ways.
#pragma once

#include "../harness.hpp"

namespace bench::gpu {

using Ways = std::vector<Work>;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;

/// Prints the card and the versions of CUDA's parts.
void print_card();

/// Waits for the device, and throws if any launch failed.
void wait_for_device();

Ways cuda_memset(void* data, int64_t bytes);
Ways cuda_memcpy(void* to, const void* from, int64_t bytes);

/// Philox4x32-10, through the host API where that has the distribution, and through a kernel on the device
/// API that stores 16 bytes a thread. The arrays are aligned to that, and their bytes are a multiple of it.
namespace curand {

Ways bits(uint32_t* out, int64_t n);
Ways die(int* out, int64_t n);
Ways uniform(float* out, int64_t n);
Ways uniform(double* out, int64_t n);
Ways normal(float* out, int64_t n);
Ways normal(double* out, int64_t n);
Ways exponential(double* out, int64_t n);
/// By Marsaglia and Tsang's method, for a shape of 1 or more.
Ways gamma(double* out, int64_t n, double shape);
Ways poisson(uint32_t* out, int64_t n, double mean);

/// Each item makes its own state, and stores the sum of `count` doubles: 1, 4 or 32.
Ways sums_of_uniforms(double* out, int64_t items, int count);
Ways sums_of_normals(double* out, int64_t items, int count);

/// The largest of each row's logits plus Gumbel noise. Rows are contiguous.
Ways gumbel_max(const float* logits, int rows, int columns, int* out);

}  // namespace curand

/// In place, and by shuffle_copy from a counting iterator.
Ways thrust_permutation(int* out, int64_t n);
Ways thrust_shuffle(double* data, int64_t n);
Ways thrust_shuffle_copy(const double* from, double* to, int64_t n);
/// An n x 3 matrix, whose columns or rows are contiguous.
Ways thrust_shuffle_left_rows(double* data, int64_t n);
Ways thrust_shuffle_right_rows(double* data, int64_t n);

/// The indices in the order of keys that are already made.
Ways cub_sort(const uint64_t* keys, int* order, int64_t n);
/// The offsets are on the host.
Ways cub_segmented_sort(const uint64_t* keys, int* order, const std::vector<int>& offsets);

Ways cub_running_sums(const double* weights, double* sums, int64_t n);
/// Searches the running sums of n weights, for uniforms that are already made or that are made on the way.
Ways thrust_weighted_draws(const double* weights, int64_t n, const double* uniforms, int64_t* out,
                           int64_t draws);
/// Makes the running sums, and searches them for the teeth of a comb.
Ways thrust_resample(const double* weights, int64_t n, int* parents);

}  // namespace bench::gpu
