#include <curand.h>
#include <curand_kernel.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "device.hpp"

namespace bench::gpu::curand {
namespace {

using State = curandStatePhilox4_32_10_t;

void check_status(curandStatus_t status) {
  if (status != CURAND_STATUS_SUCCESS) throw std::runtime_error("cuRAND: status " + std::to_string(status));
}

/// Adds generate(generator) in the default order of results, and in the one that cuRAND tunes for the card.
template <class Generate>
Ways and_host_api(Ways ways, const Generate& generate) {
  for (const curandOrdering_t order : {CURAND_ORDERING_PSEUDO_DEFAULT, CURAND_ORDERING_PSEUDO_DYNAMIC}) {
    curandGenerator_t made = nullptr;
    check_status(curandCreateGenerator(&made, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    const std::shared_ptr<curandGenerator_st> generator(made, curandDestroyGenerator);
    if (curandSetGeneratorOrdering(made, order) != CURAND_STATUS_SUCCESS) continue;
    check_status(curandSetStream(made, stream()));
    check_status(curandGenerateSeeds(made));
    ways.emplace_back([=] { check_status(generate(generator.get())); });
  }
  return ways;
}

template <class Vector, class Draw>
__global__ void fill_vectors(Vector* out, int64_t count, uint64_t seed, Draw draw) {
  const int64_t thread = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  State state;
  curand_init(seed, thread, 0, &state);
  for (int64_t i = thread; i < count; i += int64_t{gridDim.x} * blockDim.x) out[i] = draw(&state);
}

/// With a grid that just fills the card, and with one that the card balances.
template <class Vector, class T, class Draw>
Ways by_kernel(T* out, int64_t n, Draw draw) {
  static_assert(sizeof(Vector) == 16);
  constexpr int threads = 256;
  const int64_t count = n / (sizeof(Vector) / sizeof(T));
  Ways ways;
  for (const int64_t each : {8, 128}) {
    const auto blocks = static_cast<unsigned>(std::min(each * multiprocessors(), count / threads + 1));
    ways.emplace_back([=, on = stream()] {
      fill_vectors<<<blocks, threads, 0, on>>>(reinterpret_cast<Vector*>(out), count, 42, draw);
    });
  }
  return ways;
}

struct Gammas {
  double d, c;

  __device__ double2 operator()(State* state) const {
    double2 pair{};
    for (int kept = 0; kept < 2;) {
      const double2 x = curand_normal2_double(state);
      const double2 u = curand_uniform2_double(state);
      attempt(x.x, u.x, pair, kept);
      if (kept < 2) attempt(x.y, u.y, pair, kept);
    }
    return pair;
  }

  __device__ void attempt(double x, double u, double2& pair, int& kept) const {
    const double root = 1 + c * x;
    const double v = root * root * root;
    if (root > 0 && (u < 1 - 0.0331 * x * x * x * x || log(u) < 0.5 * x * x + d * (1 - v + log(v)))) {
      pair = {pair.y, d * v};
      ++kept;
    }
  }
};

}  // namespace

Ways bits(uint32_t* out, int64_t n) {
  return and_host_api(by_kernel<uint4>(out, n, [] __device__(State * s) { return curand4(s); }),
                      [=](auto g) { return curandGenerate(g, out, n); });
}

Ways die(int* out, int64_t n) {
  return by_kernel<uint4>(out, n, [] __device__(State * s) {
    const uint4 x = curand4(s);
    return uint4{1 + __umulhi(x.x, 6), 1 + __umulhi(x.y, 6), 1 + __umulhi(x.z, 6), 1 + __umulhi(x.w, 6)};
  });
}

Ways uniform(float* out, int64_t n) {
  return and_host_api(by_kernel<float4>(out, n, [] __device__(State * s) { return curand_uniform4(s); }),
                      [=](auto g) { return curandGenerateUniform(g, out, n); });
}

Ways uniform(double* out, int64_t n) {
  return and_host_api(
      by_kernel<double2>(out, n, [] __device__(State * s) { return curand_uniform2_double(s); }),
      [=](auto g) { return curandGenerateUniformDouble(g, out, n); });
}

Ways normal(float* out, int64_t n) {
  return and_host_api(by_kernel<float4>(out, n, [] __device__(State * s) { return curand_normal4(s); }),
                      [=](auto g) { return curandGenerateNormal(g, out, n, 0, 1); });
}

Ways normal(double* out, int64_t n) {
  return and_host_api(
      by_kernel<double2>(out, n, [] __device__(State * s) { return curand_normal2_double(s); }),
      [=](auto g) { return curandGenerateNormalDouble(g, out, n, 0, 1); });
}

Ways exponential(double* out, int64_t n) {
  return by_kernel<double2>(out, n, [] __device__(State * s) {
    const double2 u = curand_uniform2_double(s);
    return double2{-log(u.x), -log(u.y)};
  });
}

Ways gamma(double* out, int64_t n, double shape) {
  const double d = shape - 1.0 / 3;
  return by_kernel<double2>(out, n, Gammas{d, 1 / std::sqrt(9 * d)});
}

Ways poisson(uint32_t* out, int64_t n, double mean) {
  return and_host_api(
      by_kernel<uint4>(out, n, [mean] __device__(State * s) { return curand_poisson4(s, mean); }),
      [=](auto g) { return curandGeneratePoisson(g, out, n, mean); });
}

}  // namespace bench::gpu::curand
