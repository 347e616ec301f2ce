// The partials of any geometry. An item adds a slice of an output's elements to expansions in its
// registers. Those, and any term that does not fit in them, are added to the partial by atomics.
//
// Bottleneck: arithmetic; the atomics, where the data's exponents are spread widely.
#include "partials/format.h"

#define LIMB_SPACE
#include "lib/exact/total.h"
#include "lib/group_size.h"

#define WITHOUT_ACC
#include "lib/outputs.h"

#define DIGIT_BITS 32
#define DIGITS LIMBS

typedef struct {
  GLOBAL u64* partial;
  Limbs limbs;
} Digits;

FUNC void add_digit(Digits digits, u32 index, i64 amount) {
  if (index >= DIGITS) {
    const u32 kind = index - DIGITS;
    atomic_or_64(digits.partial + NON_FINITE_CELL,
                 (u64)((kind != MINUS_INFINITY ? 1 : 0) + (kind != PLUS_INFINITY ? LIMB : 0)));
    return;
  }
  // Whoever finds a limb large passes its upper bits on. The last never is.
  for (int k = (int)index + LOWEST_BIT / 32 - digits.limbs.first; amount != 0; ++k) {
    GLOBAL u64* limb = digits.partial + digits.limbs.at + k;
    if (atomic_add_64(limb, (u64)amount) + 1024 * LIMB < 2048 * LIMB) return;
    const i64 held = (i64)atomic_swap_64(limb, (u64)0);
    atomic_add_64(limb, (u64)(u32)held);
    amount = held >> 32;
  }
}

#include "lib/exact/deposit.h"
#include "lib/exact/expansion.h"

// Adds every `step`-th element of an output, from `first` up to `end`.
FUNC void add_slice(GLOBAL i64* partial, Arrays in, Index first, Index end, Index step) {
  const Digits to_terms = {(GLOBAL u64*)partial, TERMS_OF_PARTIAL};
  const Digits to_elements = {(GLOBAL u64*)partial, ELEMENTS_OF_PARTIAL};
  const Limbs to_count = COUNT_OF_PARTIAL;
  Expansion terms = empty_expansion(), elements = empty_expansion();
  i64 count = 0;
  for (Index i = first; i < end; i += step) {
    const Element x = in.x[place_of(in, i)], y = in.y[place_of(in, i)];
    Expansion tried = add_term(terms, x, y);
    if (tried.lost == 0) {
      terms = tried;
    } else {
      deposit_term(to_terms, x, y);
    }
#if IS_VARIANCE
    tried = grow(elements, factor(x), 0);
    if (tried.lost == 0) {
      elements = tried;
    } else if (field_of(factor(x)) != 0x7ff) {
      deposit_f64(to_elements, factor(x));
    }
#endif
#if IS_MEAN || IS_VARIANCE
    count += is_present(x);
#endif
  }
  deposit_expansion(to_terms, terms);
  deposit_expansion(to_elements, elements);
  add_to_cell(partial, to_count.at, count);
}

//@ let most_groups = UNITS * 16
#define FOR_EACH(index, count) \
  for (Index index = item_id(); index < (count); index += (Index)group_count() * GROUP_SIZE)

//@ pass clear | min(most_groups, ceil_div(outputs * PARTIAL_CELLS, GROUP_SIZE)) | GROUP_SIZE
KERNEL(GROUP_SIZE) clear(ARGUMENTS, GIVEN) {
  FOR_EACH(cell, outputs * PARTIAL_CELLS) PARTIALS[cell] = 0;
}

// The elements of a slice. A CPU's are few enough that neighbouring columns find them in its cache.
#ifdef IN_CHUNKS
//@ let run = 512
#else
//@ let run = max(64, ceil_div(n, UNITS * 1024))
#endif

//@ let slices = ceil_div(length, run)
//@ give run slices

#if IS_SEGMENTS
// Here a slice is a part of the array, with whatever segments it meets.
//@ pass add | min(most_groups, ceil_div(slices, GROUP_SIZE)) | GROUP_SIZE
KERNEL(GROUP_SIZE) add(ARGUMENTS, GIVEN) {
  const Batch all = BATCH;
  const Arrays in = {all.x, all.y, length, 1};
  FOR_EACH(slice, slices) {
    const Index first = slice * run, end = first + run;
    Index k = 0;  // the number of segments that end before the slice
    for (Index step = (Index)1 << (63 - leading_zeros_64(outputs)); step > 0; step /= 2) {
      if (k + step <= outputs && cut(all, k + step) <= first) k += step;
    }
    for (; k < outputs && cut(all, k) < end; ++k) {
      add_slice(PARTIALS + k * PARTIAL_CELLS, in, cut(all, k) > first ? cut(all, k) : first,
                smaller(cut(all, k + 1), end), 1);
    }
  }
}
#else
//@ pass add | min(most_groups, ceil_div(outputs * slices, GROUP_SIZE)) | GROUP_SIZE
KERNEL(GROUP_SIZE) add(ARGUMENTS, GIVEN) {
  const Batch all = BATCH;
  FOR_EACH(job, outputs * slices) {
    // Neighbouring items read neighbouring addresses.
#if IS_ROWS || ELEMENTS_ARE_NEARER
    const Index k = job / slices, slice = job % slices;
#else
    const Index k = job % outputs, slice = job / outputs;
#endif
    GLOBAL i64* partial = PARTIALS + k * PARTIAL_CELLS;
#ifdef IN_CHUNKS
    add_slice(partial, elements_of(all, k), slice * run, smaller(slice * run + run, length), 1);
#else
    add_slice(partial, elements_of(all, k), slice, length, slices);
#endif
  }
}
#endif

//@ pass conclude | min(most_groups, ceil_div(outputs, GROUP_SIZE)) | GROUP_SIZE
KERNEL(GROUP_SIZE) conclude(ARGUMENTS, GIVEN) {
  const Limbs numbers[] = {TERMS_OF_PARTIAL, COUNT_OF_PARTIAL, ELEMENTS_OF_PARTIAL};
  FOR_EACH(k, outputs) {
    write_header(PARTIALS + k * PARTIAL_CELLS);
    UNROLL for (u32 i = 0; i < 3; ++i) carry_limbs(PARTIALS + k * PARTIAL_CELLS, numbers[i]);
  }
}
