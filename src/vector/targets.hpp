// Which of Highway's targets get kernels. Include it before Highway.
#pragma once

// Calls X(Highway's name, ours) for each, fastest first. AVX3_DL adds the byte permute that cuts fields. The
// later x86 targets add nothing that is used here, and those before AVX2 have no fused multiply-add. A Pack
// cannot hold the sizeless vectors of SVE and RISC-V.
#define KYBOS_FOR_EACH_TARGET(X) \
  X(AVX3_DL, "AVX-512-VBMI")     \
  X(AVX3, "AVX-512")             \
  X(AVX2, "AVX2")                \
  X(NEON, "NEON")                \
  X(NEON_WITHOUT_AES, "NEON")

#define KYBOS_TARGET_BIT(target, name) HWY_##target |
#define KYBOS_TARGETS (KYBOS_FOR_EACH_TARGET(KYBOS_TARGET_BIT) 0)

#define HWY_WANT_AVX3_DL
// Highway needs a baseline target, even one that has no kernels.
#define HWY_DISABLED_TARGETS (~(KYBOS_TARGETS | HWY_SSE2 | HWY_EMU128 | HWY_SCALAR))

// Every 64-bit Arm processor has NEON, so there is nothing to choose at run time.
#ifndef __x86_64__
#define HWY_COMPILE_ONLY_STATIC
#endif
