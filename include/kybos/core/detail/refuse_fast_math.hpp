// Refuses nvcc's --use_fast_math and its parts, which change every float operation of device code.
//
// They define no macro. Only the optimiser knows of them, and it answers through __nvvm_reflect, as it does
// for NVIDIA's math library. A wrong answer leaves a call of an unknown symbol, whose name ptxas prints.
#pragma once

#if defined(__NVCC__) && defined(__CUDA_ARCH__)

extern "C" __device__ int __nvvm_reflect(const char*);

namespace kybos::detail {

/// It is never called. A test written with ! would not be folded under -G.
__attribute__((used)) __device__ inline void refuse_fast_math() {
  if (__nvvm_reflect("__CUDA_FTZ") != 0) asm volatile("call Kybos_refuses_use_fast_math_and_ftz_true;");
  if (__nvvm_reflect("__CUDA_PREC_DIV") == 0) asm volatile("call Kybos_refuses_prec_div_false;");
  if (__nvvm_reflect("__CUDA_PREC_SQRT") == 0) asm volatile("call Kybos_refuses_prec_sqrt_false;");
}

}  // namespace kybos::detail

#endif
