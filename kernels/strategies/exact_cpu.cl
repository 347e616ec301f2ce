// The true sum, rounded once, for a CPU's driver. Every term ends up, with no rounding, in one long
// fixed-point number. Each item has limbs of its own. It tries each block of its chunk in vector
// registers, and takes the block's terms one by one if that may have rounded.
//
// exact.cl is the form for GPUs.
//
// Bottleneck: arithmetic, above all where the data's exponents are spread widely.

#define LIMB_SPACE
#include "lib/exact/total.h"
#include "tuning/exact_cpu.h"

#include "lib/chunk.h"

// A term adds less than 2^32 to a limb, at most twice, so a limb has room for 2^30 terms.
//@ let groups = max(groups, ceil_div(n, 536870912))

#define DIGIT_BITS 32
#define DIGITS LIMBS

typedef i64* Digits;

FUNC void add_digit(Digits limbs, u32 index, i64 amount) { limbs[index] += amount; }

#include "lib/exact/deposit.h"

#if HAS_SHORT_TERMS
//@ let TERM_BITS = TYPE_F16 ? 11 : TYPE_BF16 ? 8 : 24
//@ let LANE_BITS = log2(power_of_two_above(ceil_div(BLOCK, VECTOR_WIDTH)))

// All terms are multiples of the smallest one's last place. If the spread of exponents and the
// count of additions fit in the bits that an f64 has beyond a term's, no lane rounds.
FUNC bool try_to_add_block(i64* limbs, Arrays in, Block block) {
  f64 sums[VECTOR_WIDTH] = {0};
  u32 highs[VECTOR_WIDTH] = {0}, lows[VECTOR_WIDTH];
  FOR_EACH_LANE lows[lane] = ~0u;
  FOR_EACH_LANE_IN(block) {
    f64 across = -0.0;
    u32 high = highs[lane], low = lows[lane];
    FOR_EACH_STREAM_IN(block) {
      const f32 term = factor(in.x[at]);
      const u32 magnitude = bits_of_f32(term) << 1;
      across += (f64)term;
      high = magnitude > high ? magnitude : high;
      low = magnitude - 1 < low ? magnitude - 1 : low;  // which takes zeros out of the running
    }
    sums[lane] += across;
    highs[lane] = high;
    lows[lane] = low;
  }
  u32 largest = 0, below_smallest = ~0u;
  FOR_EACH_LANE {
    largest = max(largest, highs[lane]);
    below_smallest = min(below_smallest, lows[lane]);
  }
  if (largest == 0) return true;
  const int highest = (int)(largest >> 24), lowest = (int)(below_smallest >> 24);
  if (highest == 0xff || highest - lowest + LANE_BITS > 53 - TERM_BITS) return false;

  const int unit = lowest - 126 - TERM_BITS;
  i64 count = 0;
  FOR_EACH_LANE count += (i64)(sums[lane] * power_of_two(-unit));
  deposit(limbs, count < 0 ? -count : count, 62, count < 0, unit - LOWEST_BIT);
  return true;
}
#else
#include "lib/exact/expansion.h"

FUNC bool try_to_add_block(i64* limbs, Arrays in, Block block) {
  f64 levels[LEVELS][VECTOR_WIDTH] = {{0}}, lost[VECTOR_WIDTH] = {0};
  FOR_EACH_LANE_IN(block) {
    Expansion e = {{0}, lost[lane]};
    UNROLL for (u32 k = 0; k < LEVELS; ++k) e.level[k] = levels[k][lane];
    FOR_EACH_STREAM_IN(block) e = add_term(e, in.x[at], in.y[at]);
    UNROLL for (u32 k = 0; k < LEVELS; ++k) levels[k][lane] = e.level[k];
    lost[lane] = e.lost;
  }
  FOR_EACH_LANE {
    if (lost[lane] != 0) return false;
  }
  for (u32 k = 0; k < LEVELS; ++k) {
    FOR_EACH_LANE deposit_f64(limbs, levels[k][lane]);
  }
  return true;
}
#endif

#include "lib/spread_terms.h"

FUNC void add_chunk(GLOBAL i64* total, Arrays in) {
  i64 limbs[TOTAL_CELLS] = {0};
  const Index start = chunk_start(in, group_id()), end = chunk_start(in, group_id() + 1);
  Block block = streams_of(in, start, end);
  // The more blocks fail in a row, the more of those that follow are not tried.
  for (u32 untried = 0; next_block(&block);) {
    if (try_to_add_block(limbs, in, block)) {
      untried = 0;
    } else {
      add_spread_blocks(limbs, in, &block, untried);
      untried = min(2 * untried + 1, 63u);
    }
  }
  for (Index i = start + LOADS * block.apart; i < end; ++i) {
    deposit_term(limbs, in.x[i * in.stride], in.y[i * in.stride]);
  }

  for (u32 k = 0; k < LIMBS; ++k) add_to_total(total, limbs[k], 32 * k);
  for (u32 k = LIMBS; k < TOTAL_CELLS; ++k) add_to_cell(total, k, limbs[k]);
}

#ifndef OWN_KERNELS
// Leaves the total at zero for the next call.
FUNC Answer take_total(GLOBAL i64* total) {
  i64 limbs[TOTAL_CELLS];
  for (u32 k = 0; k < TOTAL_CELLS; ++k)
    limbs[k] = (i64)atomic_swap_64((GLOBAL u64*)total + k, (u64)0);
  return round_total(limbs);
}

//@ state 8 * (TOTAL_CELLS + 1)

#if HAS_DEVICE_FENCE
#include "lib/ticket.h"

//@ pass reduce | groups | 1
KERNEL(1) reduce(ARGUMENTS) {
  const Arrays in = ARRAYS;
  GLOBAL i64* total = (GLOBAL i64*)state;
  add_chunk(total, in);
  if (draws_last_ticket((GLOBAL u32*)(total + TOTAL_CELLS))) OUTPUTS[0] = take_total(total);
}
#else
//@ pass reduce | groups | 1
KERNEL(1) reduce(ARGUMENTS) {
  const Arrays in = ARRAYS;
  add_chunk((GLOBAL i64*)state, in);
}

//@ pass conclude | 1 | 1
KERNEL(1) conclude(ARGUMENTS) { OUTPUTS[0] = take_total((GLOBAL i64*)state); }
#endif
#endif
