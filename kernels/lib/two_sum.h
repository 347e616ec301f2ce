// Knuth's TwoSum: where sum is a + b as rounded, this is exactly what the rounding lost. It is NaN
// if anything overflowed. Neither OpenCL nor CUDA reassociates additions unless asked to.
#pragma once
#define ROUNDED_AWAY(a, b, sum) (((a) - ((sum) - ((sum) - (a)))) + ((b) - ((sum) - (a))))

// A compiler may fuse a product into the sum that uses it, which would break TwoSum. These may not
// be.
#if HAS_PTX && IS_64_BIT
FUNC f64 rounded_product(f64 a, f64 b) {
  asm("mul.rn.f64 %0, %0, %1;" : "+d"(a) : "d"(b));
  return a;
}
#elif HAS_PTX
FUNC f32 rounded_product(f32 a, f32 b) {
  asm("mul.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
#else
#pragma OPENCL FP_CONTRACT OFF
FUNC Number rounded_product(Number a, Number b) { return a * b; }
#endif
