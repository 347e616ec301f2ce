// The instruction sets for which Highway compiles each file here. It precedes Highway's headers.
#pragma once

#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define RB_TARGET_HAS_KERNELS \
  (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_NEON)

// For loops over arrays of vectors, which stay in registers only once they are unrolled.
#define RB_UNROLL _Pragma("GCC unroll 16")
