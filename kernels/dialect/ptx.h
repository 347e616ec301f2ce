// NVIDIA's own instructions. Its OpenCL offers none of them by name, but assembles inline PTX.

#define WARP_SIZE 32

// mem_fence(CLK_GLOBAL_MEM_FENCE) compiles to membar.cta, which orders nothing between groups.
#define device_fence() asm volatile("membar.gl;" ::: "memory")

FUNC u32 shuffle_xor(u32 word, u32 lanes) {
  u32 other;
  asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;"
               : "=r"(other)
               : "r"(word), "r"(lanes));
  return other;
}

#if HAS_WARP_REDUCE
FUNC i32 warp_max(i32 word) {
  i32 largest;
  asm volatile("redux.sync.max.s32 %0, %1, 0xffffffff;" : "=r"(largest) : "r"(word));
  return largest;
}
#endif

FUNC f32 f32_of_f16(u16 x) {
  f32 wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x));
  return wide;
}

#if HAS_FLOAT_ATOMICS
FUNC void native_add_32(volatile GLOBAL f32* cell, f32 term) {
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(cell), "f"(term) : "memory");
}

FUNC void native_add_64(volatile GLOBAL f64* cell, f64 term) {
  asm volatile("red.global.add.f64 [%0], %1;" ::"l"(cell), "d"(term) : "memory");
}
#endif
