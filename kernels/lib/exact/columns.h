#include "lib/pack.h"

//@ let COLUMNS = IS_64_BIT && IS_PRODUCT ? 16 : 32
//@ let MOST_ELEMENTS = 8192 / ceil_div(GROUP_SIZE, COLUMNS)
//@ needs ceil_div(GROUP_SIZE, COLUMNS) <= 64 | the group is too large for the accumulator

// A GPU's exact sum of long terms. Each item adds to an expansion in registers, and what does not
// fit there goes to 16-bit digits in local memory, through 32-bit atomics, which are fast on every
// GPU. A digit is kept in COLUMNS copies, so that the items of a warp never queue for one.
//
// A copy is 32 bits wide, which leaves room for 2^15 additions. The launch gives the items that
// share a copy 2^13 terms between them, and a term adds to a digit at most twice.
#define DIGIT_BITS 16
#define DIGITS ((HIGHEST_BIT - LOWEST_BIT + 16) / DIGIT_BITS + 2)
//@ needs (DIGITS + 3) * COLUMNS * 4 + 2048 <= LOCAL_BYTES | the digits do not fit in local memory

typedef struct {
  i32 digits[(DIGITS + 3) * COLUMNS];
} Accumulators;
typedef LOCAL i32* Digits;  // this item's column

FUNC void add_digit(Digits column, u32 index, i64 amount) {
  atomic_add_32(column + index * COLUMNS, (i32)amount);
}

#include "lib/exact/deposit.h"
#include "lib/exact/expansion.h"

typedef struct {
  Expansion expansion;
  Digits column;
} Running;

FUNC void add_element(Running* running, Element x, Element y) {
  deposit_term(running->column, x, y);
}

FUNC void add_pack(Running* running, Pack x, Pack y) {
  Expansion tried = running->expansion;
  UNROLL for (u32 k = 0; k < VECTOR_WIDTH; ++k) tried = add_term(tried, x.at[k], y.at[k]);
  if (tried.lost == 0) {
    running->expansion = tried;
  } else {
    UNROLL for (u32 k = 0; k < VECTOR_WIDTH; ++k) add_element(running, x.at[k], y.at[k]);
  }
}

#include "lib/walk_gpu.h"

// Adds this work-group's elements to the total.
FUNC void add_share(GLOBAL i64* total, LOCAL Accumulators* space, Arrays in) {
  const u32 me = local_id();
  for (u32 k = me; k < (DIGITS + 3) * COLUMNS; k += GROUP_SIZE) space->digits[k] = 0;
  local_barrier();

  Running running = {empty_expansion(), space->digits + me % COLUMNS};
  walk(&running, in);
  deposit_expansion(running.column, running.expansion);
  local_barrier();

  for (u32 digit = me; digit < DIGITS + 3; digit += GROUP_SIZE) {
    i64 sum = 0;
    for (u32 k = 0; k < COLUMNS; ++k) sum += space->digits[digit * COLUMNS + (k + me) % COLUMNS];
    if (digit < DIGITS) {
      add_to_total(total, sum, digit * DIGIT_BITS);
    } else {
      add_to_cell(total, LIMBS + digit - DIGITS, sum);
    }
  }
}
