// All that an exact answer needs of some elements, as integers that add up in any order: the total
// of their terms, then their count, and for a variance the total of the elements themselves.
#define LIMB_SPACE LOCAL
#include "lib/exact/total.h"

#define COUNT_CELL TOTAL_CELLS
#define ELEMENT_CELL (COUNT_CELL + 1)
// The elements' limbs count from 2^(LOWEST_BIT / 2), so that their square lines up with the terms'.
#define ELEMENT_LIMBS (IS_VARIANCE ? LIMBS / 2 + 2 : 0)
#define CELLS (ELEMENT_CELL + ELEMENT_LIMBS)

#define DIGIT_BITS 32
#define DIGITS LIMBS
typedef LOCAL i64* Digits;

FUNC void add_digit(Digits limbs, u32 index, i64 amount) { limbs[index] += amount; }

#include "lib/exact/deposit.h"

FUNC void add_to_cells(Digits cells, Element x, Element y) {
  deposit_term(cells, x, y);
#if IS_MEAN || IS_VARIANCE
  cells[COUNT_CELL] += is_present(x);
#endif
#if IS_VARIANCE
  const f64 value = factor(x);
  const int spare = 52 - FRACTION_BITS;
  if (value != 0 && field_of(value) != 0x7ff) {
    deposit(cells + ELEMENT_CELL, mantissa_of(value) >> spare, FRACTION_BITS + 1, value < 0,
            exponent_of(value) + spare - LOWEST_BIT / 2);
  }
#endif
}

// Whether a cell is a limb that has another above it.
FUNC bool can_carry(u32 cell) {
  return cell + 1 < LIMBS || (cell >= ELEMENT_CELL && cell + 1 < CELLS);
}

// An element adds less than 2^34 to a limb, so the limbs must carry from time to time.
FUNC void make_room(Digits cells) {
  NO_UNROLL for (u32 k = 0; k < CELLS; ++k) {
    if (!can_carry(k)) continue;
    cells[k + 1] += cells[k] >> 32;
    cells[k] = (u32)cells[k];
  }
}

FUNC void add_cell_to_total(GLOBAL i64* total, u32 cell, i64 amount) {
  add_to_cell(total, cell, can_carry(cell) ? (u32)amount : amount);
  if (can_carry(cell)) add_to_cell(total, cell + 1, amount >> 32);
}

#if IS_ADDITIVE
FUNC Answer answer_of(Digits cells) { return round_total(cells); }

#else
// Makes each limb a digit of the magnitude. Returns whether the number is negative.
FUNC bool carry_through(Digits limbs, u32 count) {
  i64 carry = 0;
  for (u32 k = 0; k < count; ++k) carry = (carry + limbs[k]) >> 32;
  const bool negative = carry < 0;
  carry = 0;
  for (u32 k = 0; k < count; ++k) {
    carry += negative ? -limbs[k] : limbs[k];
    limbs[k] = (u32)carry;
    carry >>= 32;
  }
  return negative;
}

#if IS_VARIANCE
// Replaces the squares by count * squares - sum^2. Both come as digits.
FUNC void take_spread(Digits squares, Digits sum, u64 count) {
  for (u32 k = LIMBS - 1; k-- > 0;) {
    const u64 digit = (u64)squares[k], low = digit * (u32)count;
    squares[k] = (u32)low;
    squares[k + 1] += (i64)((low >> 32) + digit * (count >> 32));
  }
  for (u32 i = 0; i < ELEMENT_LIMBS; ++i) {
    NO_UNROLL for (u32 j = 0; j < ELEMENT_LIMBS && sum[i] != 0; ++j) {
      const u64 product = (u64)sum[i] * (u64)sum[j];
      if (product == 0) continue;
      squares[i + j] -= (u32)product;
      squares[i + j + 1] -= (i64)(product >> 32);
    }
  }
}
#endif

// Long division takes this many bits at a time, and a remainder must have room for them.
#ifndef STEP_BITS
#define STEP_BITS 16
#endif
#define STEPS (32 / STEP_BITS)  // to a digit

FUNC u64 part_of_digit(Digits digits, int k) {
  return k < 0 ? 0 : (u64)digits[k / STEPS] >> STEP_BITS * (k % STEPS) & ((1 << STEP_BITS) - 1);
}

// The digits over both divisors or, with TAKES_ROOT, the root of that, rounded once.
FUNC Word round_quotient(Digits digits, u64 first_divisor, u64 second_divisor) {
  int next = STEPS * LIMBS - 1;
  while (next >= 0 && digits[next / STEPS] == 0) next -= STEPS;
  if (next < 0) return 0;

  // Long division, until the quotient has more than 112 bits.
  u64 high = 0, low = 0, first_rest = 0, second_rest = 0;
  NO_UNROLL for (; high >> 48 == 0; --next) {
    first_rest = first_rest << STEP_BITS | part_of_digit(digits, next);
    second_rest = second_rest << STEP_BITS | first_rest / first_divisor;
    high = high << STEP_BITS | low >> (64 - STEP_BITS);
    low = low << STEP_BITS | second_rest / second_divisor;
    first_rest %= first_divisor;
    second_rest %= second_divisor;
  }
  const int shift = leading_zeros_64(high) & (TAKES_ROOT ? ~1 : ~0);
  const int last_bit = LOWEST_BIT + STEP_BITS * (next + 1) - shift;
  high = high << shift | low >> 1 >> (63 - shift);
  low <<= shift;
  u64 rest = first_rest | second_rest;
  for (; next >= 0; --next) rest |= part_of_digit(digits, next);

#if TAKES_ROOT
  // A bit of the root for every two of the top 112.
  u64 root = 0, remainder = 0;
  NO_UNROLL for (u32 k = 0; k < 56; ++k) {
    remainder = remainder << 2 | high >> 62;
    high = high << 2 | low >> 62;
    low <<= 2;
    const bool is_set = remainder > 4 * root;
    if (is_set) remainder -= 4 * root + 1;
    root = 2 * root + is_set;
  }
  return round_magnitude(root << 8 | ((rest | remainder | high) != 0), (last_bit + 16) / 2 + 55);
#else
  return round_magnitude(high | ((rest | low) != 0), last_bit + 127);
#endif
}

// This spoils the cells.
FUNC Answer answer_of(Digits cells) {
  const u64 count = IS_NORM ? 1 : (u64)cells[COUNT_CELL];
  const bool is_finite = (cells[LIMBS] | cells[LIMBS + 1] | cells[LIMBS + 2]) == 0;
  if (count <= (Index)DDOF || (IS_VARIANCE && !is_finite)) return number_of_bits(NAN_BITS);
  if (!is_finite) return round_total(cells);

  const bool negative = carry_through(cells, LIMBS);
#if IS_VARIANCE
  carry_through(cells + ELEMENT_CELL, ELEMENT_LIMBS);
  take_spread(cells, cells + ELEMENT_CELL, count);
  carry_through(cells, LIMBS);
#endif
  const Word magnitude = round_quotient(cells, count, IS_VARIANCE ? count - DDOF : 1);
  return number_of_bits(magnitude | (negative ? SIGN_BIT : 0));
}
#endif
