#include "mkl.hpp"

#include <stdexcept>

#ifdef KYBOS_BENCH_MKL
#include <mkl_vsl.h>

#define WAY(function, method, ...) Work([=] { check(function(method, stream(), __VA_ARGS__)); })
#define WAYS(...) {__VA_ARGS__}

namespace {

void check(int status) {
  if (status != VSL_STATUS_OK)
    throw std::runtime_error("oneMKL failed with status " + std::to_string(status));
}

VSLStreamStatePtr stream() {
  static auto* const state = [] {
    VSLStreamStatePtr fresh = nullptr;
    check(vslNewStream(&fresh, VSL_BRNG_PHILOX4X32X10, 42));
    return fresh;
  }();
  return state;
}

}  // namespace
#else
#define WAYS(...) \
  {               \
  }
#endif

// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter): without oneMKL
namespace bench::mkl {

std::vector<Work> bits(std::uint64_t* out, int n) {
  return WAYS(WAY(viRngUniformBits64, VSL_RNG_METHOD_UNIFORMBITS64_STD, n,
                  reinterpret_cast<unsigned long long*>(out)),
              WAY(viRngUniformBits, VSL_RNG_METHOD_UNIFORMBITS_STD, 2 * n, reinterpret_cast<unsigned*>(out)));
}

std::vector<Work> uniform(float* out, int n, float low, float high) {
  return WAYS(WAY(vsRngUniform, VSL_RNG_METHOD_UNIFORM_STD, n, out, low, high));
}

std::vector<Work> uniform(double* out, int n, double low, double high) {
  return WAYS(WAY(vdRngUniform, VSL_RNG_METHOD_UNIFORM_STD, n, out, low, high));
}

std::vector<Work> range(int* out, int n, int first, int last) {
  return WAYS(WAY(viRngUniform, VSL_RNG_METHOD_UNIFORM_STD, n, out, first, last + 1));
}

std::vector<Work> normal(float* out, int n) {
  return WAYS(WAY(vsRngGaussian, VSL_RNG_METHOD_GAUSSIAN_ICDF, n, out, 0, 1),
              WAY(vsRngGaussian, VSL_RNG_METHOD_GAUSSIAN_BOXMULLER2, n, out, 0, 1));
}

std::vector<Work> normal(double* out, int n) {
  return WAYS(WAY(vdRngGaussian, VSL_RNG_METHOD_GAUSSIAN_ICDF, n, out, 0, 1),
              WAY(vdRngGaussian, VSL_RNG_METHOD_GAUSSIAN_BOXMULLER2, n, out, 0, 1));
}

std::vector<Work> exponential(float* out, int n) {
  return WAYS(WAY(vsRngExponential, VSL_RNG_METHOD_EXPONENTIAL_ICDF, n, out, 0, 1));
}

std::vector<Work> exponential(double* out, int n) {
  return WAYS(WAY(vdRngExponential, VSL_RNG_METHOD_EXPONENTIAL_ICDF, n, out, 0, 1));
}

}  // namespace bench::mkl
// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
