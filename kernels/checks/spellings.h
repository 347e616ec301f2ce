// The words that only the checks use, beside the dialect's own.

#if IS_CUDA
#define group_size() blockDim.x
#define atomic_inc_32(cell) atomicInc(plain(cell), 0xffffffffu)
#define atomic_dec_32(cell) atomicDec(plain(cell), 0xffffffffu)
#define atomic_sub_32(cell, value) atomicSub(plain(cell), value)
#define atomic_min_32(cell, value) atomicMin(plain(cell), value)
// CUDA has no 64-bit inc, dec or sub: its programs add.
#define atomic_inc_64(cell) atomic_add_64(cell, (u64)1)
#define atomic_dec_64(cell) atomic_add_64(cell, ~(u64)0)
#define atomic_sub_64(cell, value) atomic_add_64(cell, 0 - (value))
#define atomic_min_64 atomic_min_32
#else
#define group_size() get_local_size(0)
#define atomic_inc_32 atomic_inc
#define atomic_dec_32 atomic_dec
#define atomic_sub_32 atomic_sub
#define atomic_min_32 atomic_min
#define atomic_inc_64 atom_inc
#define atomic_dec_64 atom_dec
#define atomic_sub_64 atom_sub
#define atomic_min_64 atom_min
#endif

#define item_id() (group_id() * GROUP_SIZE + local_id())
