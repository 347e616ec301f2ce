// The true sum, rounded once. Every term ends up, with no rounding, in one long fixed-point number
// that spans the type's whole range. Integer addition is associative, so the order of the terms and
// the shape of the launch cannot change a bit. Fast paths add in floating point only where they can
// prove that nothing was rounded.
//
// exact_cpu.cl is the form for CPUs.
//
// Bottleneck: memory, unless the data's exponents are spread widely.

#define LIMB_SPACE LOCAL
#include "lib/exact/total.h"
#include "tuning/exact.h"

//@ needs GROUP_SIZE <= 1024 | GROUP_SIZE is at most 1024

#if HAS_SHORT_TERMS
#include "lib/exact/bins.h"
#else
#include "lib/exact/columns.h"
#endif

#ifndef OWN_KERNELS
// Every item must call this. It leaves the total at zero for the next call.
FUNC void conclude_total(GLOBAL i64* total, LOCAL i64* limbs, GLOBAL Answer* out, bool is_mine) {
  for (u32 k = local_id(); is_mine && k < TOTAL_CELLS; k += GROUP_SIZE) {
    limbs[k] = (i64)atomic_swap_64((GLOBAL u64*)total + k, (u64)0);
  }
  local_barrier();
  if (is_mine && local_id() == 0) *out = round_total(limbs);
}

#if HAS_DEVICE_FENCE
#include "lib/ticket.h"
#endif

//@ state 8 * (TOTAL_CELLS + 1)
//@ pass reduce | groups | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  GROUP_OWNS Accumulators accumulators;
  const Arrays in = ARRAYS;
  GLOBAL i64* total = (GLOBAL i64*)state;
  add_share(total, &accumulators, in);
#if HAS_DEVICE_FENCE
  GROUP_OWNS i64 limbs[TOTAL_CELLS];
  GROUP_OWNS u32 verdict;
  conclude_total(total, limbs, OUTPUTS,
                 is_last_group((GLOBAL u32*)(total + TOTAL_CELLS), &verdict));
#endif
}

#if !HAS_DEVICE_FENCE
//@ pass conclude | 1 | GROUP_SIZE
KERNEL(GROUP_SIZE) conclude(ARGUMENTS) {
  GROUP_OWNS i64 limbs[TOTAL_CELLS];
  conclude_total((GLOBAL i64*)state, limbs, OUTPUTS, true);
}
#endif
#endif
