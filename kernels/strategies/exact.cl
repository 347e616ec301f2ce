// The true sum, rounded once. Every term ends up, with no rounding, in one long fixed-point number
// that spans the type's whole range. Integer addition is associative, so the order of the terms and
// the shape of the launch cannot change a bit. Fast paths add in floating point only where they can
// prove that nothing was rounded.
//
// Bottleneck: memory, unless the data's exponents are spread widely.
#define OWN_ACCUMULATOR
#include "lib/reduction.h"
//@ needs IS_ADDITIVE && !IS_INTEGER && !IS_COMPLEX | it only applies to sums of real floats
//@ needs HAS_F64 | the device has no f64
//@ needs HAS_ATOMICS_64 | the device has no 64-bit atomics
//@ needs HAS_F32_SUBNORMALS || IS_64_BIT | the device flushes f32 subnormals
#include "lib/exact/total.h"

// Each of these defines Workspace, and add_share(): add this group's elements to the total.
#include "lib/exact/launch.h"
#if SHAPE_CHUNKS
#include "lib/exact/chunk.h"
#elif HAS_SHORT_TERMS
#include "lib/exact/bins.h"
#else
#include "lib/exact/columns.h"
#endif

// Every item must call this. It leaves the total at zero for the next call.
FUNC void conclude_total(GLOBAL i64* total, LOCAL i64* limbs, GLOBAL void* out, bool is_mine) {
  for (u32 k = local_id(); is_mine && k < TOTAL_CELLS; k += GROUP_SIZE) {
    limbs[k] = (i64)atomic_swap_64((GLOBAL u64*)total + k, (u64)0);
  }
  local_barrier();
  if (is_mine && local_id() == 0) *(GLOBAL Answer*)out = round_total(limbs);
}

#if HAS_DEVICE_FENCE
#include "lib/ticket.h"
#endif

//@ state 8 * (TOTAL_CELLS + 1)
//@ pass reduce | groups | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  GROUP_OWNS Workspace workspace;
  const Arrays in = ARRAYS;
  GLOBAL i64* total = (GLOBAL i64*)state;
  add_share(total, &workspace, in);
#if HAS_DEVICE_FENCE
  GROUP_OWNS i64 limbs[TOTAL_CELLS];
  GROUP_OWNS u32 verdict;
  conclude_total(total, limbs, out, is_last_group((GLOBAL u32*)(total + TOTAL_CELLS), &verdict));
#endif
}

#if !HAS_DEVICE_FENCE
//@ pass conclude | 1 | GROUP_SIZE
KERNEL(GROUP_SIZE) conclude(ARGUMENTS) {
  GROUP_OWNS i64 limbs[TOTAL_CELLS];
  conclude_total((GLOBAL i64*)state, limbs, out, true);
}
#endif
