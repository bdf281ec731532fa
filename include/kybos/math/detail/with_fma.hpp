// In an x86 build without -mfma, each fused multiply-add is a library call. with_fma(f, args...) then calls a
// copy of f that was compiled for the instruction, where the processor has it. The result is the same.
#pragma once

#include <kybos/core/detail/macros.hpp>

namespace kybos::detail {

#if defined(__x86_64__) && !defined(__FMA__) && !defined(__CUDA_ARCH__) && \
    !defined(__HIP_DEVICE_COMPILE__) && !defined(__SYCL_DEVICE_ONLY__) && !defined(__NVCOMPILER)

template <class F, class... Args>
__attribute__((target("fma"), flatten, noinline)) auto call_with_fma(F function, Args... args) {
  return function(args...);
}

template <class F, class... Args>
__attribute__((cold, noinline)) auto call_without_fma(F function, Args... args) {
  return function(args...);
}

template <class F, class... Args>
KYBOS_INLINE auto with_fma(F function, Args... args) {
  return __builtin_cpu_supports("fma") ? call_with_fma(function, args...)
                                       : call_without_fma(function, args...);
}

#else

template <class F, class... Args>
KYBOS_INLINE auto with_fma(F function, Args... args) {
  return function(args...);
}

#endif

}  // namespace kybos::detail
