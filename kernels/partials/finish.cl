// Gives the answers of the n totals in x, an item for each. `scratch` starts at zero, and ends as
// the complement of the index of the first total that is refused, if one is.
#include "partials/format.h"

#if IS_INTEGER
#include "lib/reduction.h"
//@ needs HAS_ATOMICS_64 | the device has no 64-bit atomics
//@ let GROUP_SIZE = min(64, MAX_GROUP_SIZE)
#else
// A total may be of 2^62 elements.
#define COUNT_BITS 64
#define STEP_BITS 2
#include "lib/exact/local_cells.h"

//@ let GROUP_SIZE = fitting_items
#endif

// It wraps.
FUNC u64 word_of(const GLOBAL i64* total, Limbs limbs) {
  return (u64)total[limbs.at] + ((u64)total[limbs.at + 1] << 32);
}

// As PartialFormat::require_total(), which then names the cause.
FUNC bool is_total(const GLOBAL i64* total) {
  const Limbs count = COUNT_OF_PARTIAL,
              numbers[] = {TERMS_OF_PARTIAL, COUNT_OF_PARTIAL, ELEMENTS_OF_PARTIAL};
  const i64 added = total[0];
  if (added < 1 || added >= LIMB / 2) return false;
  if (total[1] != added * TAG || total[2] != added * TAG * TAG) return false;
  for (u32 i = 0; i < 3; ++i) {
    for (int k = 0; k < numbers[i].count; ++k) {
      const i64 least = numbers[i].is_signed && k + 1 == numbers[i].count ? -LIMB : 0;
      const i64 limb = total[numbers[i].at + k];
      if (limb < added * least || limb > added * (LIMB - 1)) return false;
    }
  }
#if !IS_INTEGER
  const i64 halves = total[NON_FINITE_CELL];
  if (halves < 0 || halves % LIMB > added || halves / LIMB > added) return false;
#endif
  return count.count == 0 || total[count.at] / LIMB + total[count.at + 1] < 1 << 30;
}

#if !IS_INTEGER
FUNC void read_limbs(Digits digits, int lowest_bit, const GLOBAL i64* total, Limbs limbs) {
  for (int k = 0; k < limbs.count; ++k) {
    digits[limbs.first + k - lowest_bit / 32] = total[limbs.at + k];
  }
}

FUNC void read_total(Digits cells, const GLOBAL i64* total) {
  const Limbs terms = TERMS_OF_PARTIAL, count = COUNT_OF_PARTIAL, elements = ELEMENTS_OF_PARTIAL;
  for (u32 k = 0; k < CELLS; ++k) cells[k] = 0;
  read_limbs(cells, LOWEST_BIT, total, terms);
  read_limbs(cells + ELEMENT_CELL, LOWEST_BIT / 2, total, elements);
  cells[LIMBS + PLUS_INFINITY] = total[NON_FINITE_CELL] % LIMB;
  cells[LIMBS + MINUS_INFINITY] = total[NON_FINITE_CELL] / LIMB;
  if (count.count > 0) cells[COUNT_CELL] = (i64)word_of(total, count);
}
#endif

//@ scratch 8
//@ pass finish_totals | ceil_div(n, GROUP_SIZE) | GROUP_SIZE
KERNEL(GROUP_SIZE) finish_totals(ARGUMENTS) {
#if !IS_INTEGER
  GROUP_OWNS i64 cells[GROUP_SIZE * PITCH];
#endif
  const Index k = item_id();
  if (k >= n) return;
  const GLOBAL i64* total = (const GLOBAL i64*)(x + x_offset) + k * PARTIAL_CELLS;
  if (!is_total(total)) {
    atomic_max_64((GLOBAL u64*)scratch, ~k);
    return;
  }
#if IS_INTEGER
  const Limbs terms = TERMS_OF_PARTIAL;
  OUTPUTS[k] = word_of(total, terms);
#else
  read_total(cells + local_id() * PITCH, total);
  OUTPUTS[k] = answer_of(cells + local_id() * PITCH);
#endif
}
