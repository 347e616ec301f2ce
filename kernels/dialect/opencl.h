// The words that kernels are written in, as OpenCL C 1.2.

typedef ushort u16;
typedef int i32;
typedef uint u32;
typedef long i64;
typedef ulong u64;
typedef float f32;

#if HAS_SERIAL_ITEMS
// Where a function that takes local memory is not inlined, PoCL 3.1 can give all groups one copy.
#define FUNC static inline __attribute__((always_inline))
#else
#define FUNC static inline
#endif
#define KERNEL(group_size) __kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void
#define CROWDED_KERNEL(group_size, groups) KERNEL(group_size)
#define GLOBAL __global
#define LOCAL __local       // qualifies a pointer
#define GROUP_OWNS __local  // declares a variable
#define RESTRICT restrict
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define UNROLL_4 _Pragma("unroll 4")
#define UNROLL_16 _Pragma("unroll 16")
#if HAS_SERIAL_ITEMS
// PoCL 5 and 6 vectorise a loop only if they are told the width. The loop must carry no float from
// one turn to the next, since the pragma also allows such a sum to be reordered.
#define PRAGMA(text) _Pragma(#text)
#define VECTORIZE(width) PRAGMA(clang loop vectorize_width(width))
#else
#define VECTORIZE(width)
#endif

#define local_id() ((u32)get_local_id(0))
#define group_id() ((u32)get_group_id(0))
#define group_count() ((u32)get_num_groups(0))
#define local_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define global_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define bits_of_f32 as_uint
#define f32_of_bits as_float
#define leading_zeros_64(x) ((int)clz((u64)(x)))
#define multiply_high_64 mul_hi

#if HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double f64;
#define bits_of_f64 as_ulong
#define f64_of_bits as_double
#endif

#define atomic_add_32 atomic_add
#define atomic_and_32 atomic_and
#define atomic_or_32 atomic_or
#define atomic_xor_32 atomic_xor
#define atomic_max_32 atomic_max
#define atomic_swap_32 atomic_xchg
#define atomic_cas_32 atomic_cmpxchg

#if HAS_ATOMICS_64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define atomic_add_64 atom_add
#define atomic_and_64 atom_and
#define atomic_or_64 atom_or
#define atomic_xor_64 atom_xor
#define atomic_max_64 atom_max
#define atomic_swap_64 atom_xchg
#define atomic_cas_64 atom_cmpxchg
#endif

#if HAS_PTX
#include "dialect/ptx.h"
#else
#if HAS_DEVICE_FENCE
#define device_fence() \
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device)
// OpenCL 1.2's atomics promise no order beyond the work-group, so they cannot pair with that fence.
#define ACROSS_DEVICE(operation, cell, value) \
  operation((volatile GLOBAL atomic_uint*)(cell), value, memory_order_relaxed, memory_scope_device)
#define device_add_32(cell, value) ACROSS_DEVICE(atomic_fetch_add_explicit, cell, value)
#define device_swap_32(cell, value) ACROSS_DEVICE(atomic_exchange_explicit, cell, value)
#endif

#if TYPE_F16
#if defined(__clang__) && defined(__F16C__)
// Unlike vload_half, this becomes a vector instruction. The mask clears no bit: it keeps LLVM from
// widening straight to f64, which it does one element at a time.
FUNC f32 f32_of_f16(u16 x) {
  return as_float(as_uint(__builtin_load_halff((const half*)&x)) & 0xffffe000u);
}
#else
// Without branches or vload_half, so that a CPU's compiler can vectorise it.
FUNC f32 f32_of_f16(u16 x) {
  const u32 magnitude = x & 0x7fffu;
  const u32 subnormal = as_uint((f32)(i32)magnitude * 0x1p-24f);
  const u32 normal = (magnitude << 13) + (magnitude >= 0x7c00u ? 224u << 23 : 112u << 23);
  return as_float((x & 0x8000u) << 16 | (magnitude < 0x400u ? subnormal : normal));
}
#endif
#endif

FUNC uint4 load_16_bytes(const GLOBAL void* address) { return *(const GLOBAL uint4*)address; }
#endif
