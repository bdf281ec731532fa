// Which of Highway's targets get kernels. Include it before Highway.
#pragma once

// AVX3_DL adds the byte permute that cuts fields. The later x86 targets add nothing that is used here, and
// those before AVX2 have no fused multiply-add. A Pack cannot hold the sizeless vectors of SVE and RISC-V.
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS                                                                               \
  (HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_SSE4 | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | \
   HWY_NEON_BF16 | HWY_RVV)
