// Knuth's TwoSum: where sum is a + b as rounded, this is exactly what the rounding lost. It is NaN
// if anything overflowed. Neither compiler reassociates unless asked to, and NVRTC is told not to
// contract a product into a later sum, which OpenCL C never does across statements.
#define ROUNDED_AWAY(a, b, sum) (((a) - ((sum) - ((sum) - (a)))) + ((b) - ((sum) - (a))))

#if !IS_CUDA
#pragma OPENCL FP_CONTRACT OFF
#endif
