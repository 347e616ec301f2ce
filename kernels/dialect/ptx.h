// NVIDIA's own instructions. Its OpenCL offers none of them by name, but assembles inline PTX.

#define WARP_SIZE 32

// mem_fence(CLK_GLOBAL_MEM_FENCE) compiles to membar.cta, which orders nothing between groups.
#define device_fence() asm volatile("membar.gl;" ::: "memory")
// An atomic of PTX spans the device unless it says otherwise.
#define device_add_32 atomic_add_32
#define device_swap_32 atomic_swap_32

FUNC u32 shuffle_xor(u32 word, u32 lanes) {
  u32 other;
  asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;"
               : "=r"(other)
               : "r"(word), "r"(lanes));
  return other;
}

#if HAS_WARP_REDUCE
// Replaces each lane's word by the warp's reduction of them, in one instruction.
#define WARP_REDUCE(operation, word) \
  asm volatile("redux.sync." operation " %0, %0, 0xffffffff;" : "+r"(word))
#endif

#if HAS_WARP_REDUCE
// Input is read once, so it need not displace anything from L1.
#define LOAD_ONCE "ld.global.nc.L1::no_allocate"
#else
#define LOAD_ONCE "ld.global.nc"
#endif

FUNC uint4 load_16_bytes(const GLOBAL void* address) {
  u32 words[4];
  asm volatile(LOAD_ONCE ".v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "l"(address));
  const uint4 bytes = {words[0], words[1], words[2], words[3]};
  return bytes;
}

FUNC f32 f32_of_f16(u16 x) {
  f32 wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x));
  return wide;
}

#if HAS_FLOAT_ATOMICS && (TYPE_F64 || TYPE_C128 || IS_WIDENED)
FUNC void native_add(volatile GLOBAL f64* cell, f64 term) {
  asm volatile("red.global.add.f64 [%0], %1;" ::"l"(cell), "d"(term) : "memory");
}
#elif HAS_FLOAT_ATOMICS
FUNC void native_add(volatile GLOBAL f32* cell, f32 term) {
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(cell), "f"(term) : "memory");
}
#endif
