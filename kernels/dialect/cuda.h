// The words that kernels are written in, as CUDA C++.

typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

#define FUNC static __device__ __forceinline__
// Each compute unit must have room for this many work-groups, which limits an item's registers.
#define CROWDED_KERNEL(group_size, groups) \
  extern "C" __global__ __launch_bounds__(group_size, groups) void
// Asking for 1024 items a unit, and no more, frees the registers that keep loads in flight.
#define KERNEL(group_size)                            \
  extern "C" __global__ __launch_bounds__(group_size, \
                                          (group_size) < 128 ? 8 : 1024 / (group_size)) void
#define GLOBAL
#define LOCAL                  // qualifies a pointer
#define GROUP_OWNS __shared__  // declares a variable
#define RESTRICT __restrict__
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define VECTORIZE(width)
#define UNROLL_4 _Pragma("unroll 4")
#define UNROLL_16 _Pragma("unroll 16")

#define local_id() threadIdx.x
#define group_id() blockIdx.x
#define group_count() gridDim.x
#define local_barrier() __syncthreads()
#define global_barrier() __syncthreads()

#define bits_of_f32 __float_as_uint
#define f32_of_bits __uint_as_float
#define bits_of_f64(x) ((u64)__double_as_longlong(x))
#define f64_of_bits(x) __longlong_as_double((i64)(x))
#define leading_zeros_64(x) __clzll((i64)(x))
#define multiply_high_64 __umul64hi

// CUDA's atomics take no pointer to volatile.
template <class T>
FUNC T* plain(volatile T* cell) {
  return const_cast<T*>(cell);
}

#define atomic_add_32(cell, value) atomicAdd(plain(cell), value)
#define atomic_and_32(cell, value) atomicAnd(plain(cell), value)
#define atomic_or_32(cell, value) atomicOr(plain(cell), value)
#define atomic_xor_32(cell, value) atomicXor(plain(cell), value)
#define atomic_max_32(cell, value) atomicMax(plain(cell), value)
#define atomic_swap_32(cell, value) atomicExch(plain(cell), value)
#define atomic_cas_32(cell, expected, value) atomicCAS(plain(cell), expected, value)

#define atomic_add_64 atomic_add_32
#define atomic_and_64 atomic_and_32
#define atomic_or_64 atomic_or_32
#define atomic_xor_64 atomic_xor_32
#define atomic_max_64 atomic_max_32
#define atomic_swap_64 atomic_swap_32
#define atomic_cas_64 atomic_cas_32

#include "dialect/ptx.h"
