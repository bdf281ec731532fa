// Faults that the check of arithmetic must find. A kernel's name starts with the test that it must fail, or
// with "sound".
#include <kybos/core/detail/lanes.hpp>

using namespace kybos::detail;

/// A product that nvcc cannot see, and so leaves to ptxas.
__device__ double hidden_product(double a, double b) {
  double result;
  asm volatile("mul.f64 %0, %1, %2;" : "=d"(result) : "d"(a), "d"(b));
  return result;
}

extern "C" {

__global__ void inexact_logarithm(float* x) { x[0] = __logf(x[1]); }
__global__ void inexact_quotient(float* x) { asm("div.full.f32 %0, %0, %1;" : "+f"(x[0]) : "f"(x[1])); }
__global__ void inexact_sum(float* x) { asm("add.rn.ftz.f32 %0, %0, %1;" : "+f"(x[0]) : "f"(x[1])); }
__global__ void inexact_reciprocal(float* x) { asm("rcp.approx.f32 %0, %0;" : "+f"(x[0])); }

__global__ void fused_floats(float* x) { x[0] = x[1] * x[2] + x[3]; }
__global__ void fused_doubles(double* x) { x[0] = x[3] + x[1] * x[2]; }
__global__ void fused_half(double* x) { x[0] = x[1] / 2 + x[2]; }

__global__ void fusable_directly(double* x) { x[0] = hidden_product(x[1], x[2]) - x[3]; }
__global__ void fusable_by_choice(double* x, bool flip) {
  const double value = hidden_product(x[1], x[2]);
  x[0] = (flip ? -value : value) + x[3];
}
__global__ void fusable_in_the_next_turn(double* x, int n) {
  double carried = 0;
#pragma unroll 1
  for (int i = 0; i < n; ++i) {
    x[i] += carried;
    carried = hidden_product(x[i + 1], x[i + 2]);
  }
}

__global__ void sound_product(double* x) { x[0] = product(x[1], x[2]) + x[3]; }
__global__ void sound_parameter(float* x) { x[0] = settled(x[1] * x[2]) + x[3]; }
__global__ void sound_addend(double* x) { x[0] = fused(x[1] * x[2], x[3], x[4] * x[5]); }
__global__ void sound_quotient(float* x) { x[0] = square_root(x[1] * x[2]) / x[3] + x[4]; }
__global__ void sound_integer_quotient(u128* x) { x[0] = x[1] / x[2]; }
}
