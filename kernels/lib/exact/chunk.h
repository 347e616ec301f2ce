// A CPU's exact sum. Each item has limbs of its own. It tries each block in vector registers, and
// deposits the block's terms one by one if that may have rounded.
#include "lib/lanes.h"

// A term adds less than 2^32 to a limb, at most twice, so a limb has room for 2^30 terms.
//@ let groups = max(groups, ceil_div(n, 536870912))

#define DIGIT_BITS 32
#define DIGITS LIMBS

typedef u32 Workspace;  // not needed
typedef i64* Digits;
typedef struct {
  i64 limbs[TOTAL_CELLS];
} Running;

FUNC void add_digit(Digits limbs, u32 index, i64 amount) { limbs[index] += amount; }

#include "lib/exact/deposit.h"

FUNC void absorb(Running* running, Element x, Element y, Index i) {
  deposit_term(running->limbs, x, y);
}

#if HAS_SHORT_TERMS
// All terms are multiples of the smallest one's last place. If the spread of exponents and the
// count of additions fit in the bits that an f64 has beyond a term's, no lane rounds.
//@ let TERM_BITS = TYPE_F16 ? 11 : TYPE_BF16 ? 8 : 24
//@ let LANE_BITS = log2(power_of_two_above(ceil_div(BLOCK, VECTOR_WIDTH * LOADS)))

FUNC bool absorb_block(Running* running, const GLOBAL Element* x, const GLOBAL Element* y,
                       Index length, Index first) {
  // This loop is the lighter of the two, so it is the one that waits for memory.
  u32 largest = 0, below_smallest = ~0u;  // subtracting one takes zeros out of the running
  for (Index along = 0, stream = length / LOADS; along < stream; ++along) {
    UNROLL for (u32 k = 0; k < LOADS; ++k) {
      const u32 magnitude = bits_of_f32(factor(x[along + k * stream])) << 1;
      largest = magnitude > largest ? magnitude : largest;
      below_smallest = magnitude - 1 < below_smallest ? magnitude - 1 : below_smallest;
    }
  }
  if (largest == 0) return true;
  const int highest = (int)(largest >> 24), lowest = (int)(below_smallest >> 24);
  if (highest == 0xff || highest - lowest + LANE_BITS > 53 - TERM_BITS) return false;

  f64 sums[LANES];
  FOR_EACH_LANE sums[lane] = 0;
  FOR_EACH_IN_BLOCK(length) sums[lane] += (f64)factor(x[at]);

  const int unit = lowest - 126 - TERM_BITS;
  i64 count = 0;
  FOR_EACH_LANE count += (i64)(sums[lane] * power_of_two(-unit));
  deposit(running->limbs, count < 0 ? -count : count, 62, count < 0, unit - LOWEST_BIT);
  return true;
}
#else
#include "lib/exact/expansion.h"

FUNC bool absorb_block(Running* running, const GLOBAL Element* x, const GLOBAL Element* y,
                       Index length, Index first) {
  f64 levels[LEVELS][VECTOR_WIDTH] = {{0}}, lost[VECTOR_WIDTH] = {0};
  FOR_EACH_LANE_IN_BLOCK(length) {
    Expansion e = {{0}, lost[lane]};
    UNROLL for (u32 k = 0; k < LEVELS; ++k) e.level[k] = levels[k][lane];
    FOR_EACH_STREAM e = add_term(e, x[at], y[at]);
    UNROLL for (u32 k = 0; k < LEVELS; ++k) levels[k][lane] = e.level[k];
    lost[lane] = e.lost;
  }
  for (u32 lane = 0; lane < VECTOR_WIDTH; ++lane) {
    if (lost[lane] != 0) return false;
  }
  for (u32 k = 0; k < LEVELS; ++k) {
    for (u32 lane = 0; lane < VECTOR_WIDTH; ++lane) deposit_f64(running->limbs, levels[k][lane]);
  }
  return true;
}
#endif

#include "lib/walk_chunk.h"

FUNC void add_share(GLOBAL i64* total, LOCAL Workspace* unused, Arrays in) {
  Running running = {{0}};
  walk(&running, in);
  for (u32 k = 0; k < LIMBS; ++k) add_to_total(total, running.limbs[k], 32 * k);
  for (u32 k = LIMBS; k < TOTAL_CELLS; ++k) add_to_cell(total, k, running.limbs[k]);
}
