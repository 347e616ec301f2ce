#include "lib/pack.h"

//@ let MOST_ELEMENTS = 4096

// A GPU's exact sum of short terms, at one speed whatever the data. Each item keeps 16 f64 bins in
// local memory, and the top four bits of a term's exponent choose one. Within a bin, terms are
// whole multiples of one unit and below 2^39 units, so 2^14 of them add up with no rounding.
#define BINS 16
#define BIN_UNIT(bin) (16 * (int)(bin)-150)
//@ needs GROUP_SIZE * 128 + 512 <= LOCAL_BYTES | the group's bins do not fit in local memory

// Items that share the merging of one bin.
//@ let MERGERS = max(1, GROUP_SIZE / BINS)

// An item's bins are a column, so that neighbouring items never share a memory bank.
typedef union {
  f64 bins[BINS * GROUP_SIZE];
  i64 counts[BINS * GROUP_SIZE];
} Accumulators;
typedef struct {
  LOCAL f64* column;
} Running;

FUNC void add_element(Running* running, Element x, Element y) {
  const f32 term = factor(x);
  running->column[(bits_of_f32(term) >> 27 & (BINS - 1)) * GROUP_SIZE] += (f64)term;
}

FUNC void add_pack(Running* running, Pack x, Pack y) {
  UNROLL for (u32 k = 0; k < VECTOR_WIDTH; ++k) add_element(running, x.at[k], y.at[k]);
}

#include "lib/walk_gpu.h"

// Adds this work-group's elements to the total.
FUNC void add_share(GLOBAL i64* total, LOCAL Accumulators* space, Arrays in) {
  const u32 me = local_id();
  Running running = {space->bins + me};
  UNROLL for (u32 bin = 0; bin < BINS; ++bin) running.column[bin * GROUP_SIZE] = 0;
  walk(&running, in);

  // Infinities and NaN have the highest exponent, so only the top bin can hold one.
  LOCAL f64* top = running.column + (BINS - 1) * GROUP_SIZE;
  if (*top - *top != 0) {
    add_to_cell(total, LIMBS + kind_of_special(*top), 1);
    *top = 0;
  }
  local_barrier();

  // As counts of their unit, the bins of 1024 items add up within 63 bits.
  for (u32 job = me; job < BINS * MERGERS; job += GROUP_SIZE) {
    const u32 bin = job / MERGERS, first = bin * GROUP_SIZE + job % MERGERS;
    i64 count = 0;
    UNROLL for (u32 k = 0; k < GROUP_SIZE; k += MERGERS) {
      if (k + job % MERGERS < GROUP_SIZE) {
        count += (i64)(space->bins[first + k] * power_of_two(-BIN_UNIT(bin)));
      }
    }
    space->counts[first] = count;
  }
  local_barrier();
  for (u32 bin = me; bin < BINS; bin += GROUP_SIZE) {
    i64 count = 0;
    UNROLL for (u32 k = 0; k < MERGERS; ++k) {
      count += space->counts[bin * GROUP_SIZE + (k + bin) % MERGERS];
    }
    add_to_total(total, count, BIN_UNIT(bin) - LOWEST_BIT);
  }
}
