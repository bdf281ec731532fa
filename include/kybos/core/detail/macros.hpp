// Function annotations. They do not come from Kokkos, because the vector kernels share the cores and the
// transforms and are built without it.
#pragma once

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error \
    "Kybos gives the same bits everywhere only under IEEE arithmetic: remove -ffast-math, or add -fno-fast-math"
#endif

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || !defined(__SIZEOF_INT128__)
#error "Kybos needs a little-endian processor and a compiler with __int128"
#endif

#if defined(__CUDACC__) || defined(__HIPCC__)
#define KYBOS_HOST_DEVICE __host__ __device__
#else
#define KYBOS_HOST_DEVICE
#endif

#define KYBOS_FUNCTION KYBOS_HOST_DEVICE inline

// In the vector kernels, code over lanes must always be inlined: that is how it comes to use its caller's
// instruction set. Elsewhere that only serves speed, and would slow down the compiling of debug and sanitizer
// builds.
#if defined(KYBOS_COMPILING_KERNELS) || (defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__))
#define KYBOS_INLINE_LAMBDA __attribute__((always_inline))
#else
#define KYBOS_INLINE_LAMBDA
#endif

#define KYBOS_INLINE KYBOS_INLINE_LAMBDA KYBOS_FUNCTION

#define KYBOS_OUT_OF_LINE __attribute__((noinline)) KYBOS_HOST_DEVICE inline

// On a device, each call within a call adds to the registers of the whole kernel.
#ifdef __CUDA_ARCH__
#define KYBOS_OUT_OF_LINE_ON_HOST KYBOS_INLINE
#else
#define KYBOS_OUT_OF_LINE_ON_HOST KYBOS_OUT_OF_LINE
#endif

// Precedes a host-device template that may hold a host-only value, such as a std::string from a Pick.
#ifdef __NVCC__
#define KYBOS_ALLOW_HOST_TYPES _Pragma("nv_exec_check_disable")
#else
#define KYBOS_ALLOW_HOST_TYPES
#endif

// Precedes a short loop over an array that must stay in registers.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define KYBOS_UNROLL _Pragma("unroll")
#elif defined(__NVCC__)
#define KYBOS_UNROLL
#else
#define KYBOS_UNROLL _Pragma("GCC unroll 16")
#endif

// Precedes a loop of a few turns with a large body, which a device compiler would copy to no gain.
#ifdef __CUDA_ARCH__
#define KYBOS_DO_NOT_UNROLL _Pragma("unroll 1")
#else
#define KYBOS_DO_NOT_UNROLL
#endif
