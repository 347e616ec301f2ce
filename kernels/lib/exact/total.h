// The long fixed-point total, which every form of `exact` adds to and round.

#include "lib/exact/terms.h"

// Terms of 24 bits, many of which an f64 can add up without rounding.
//@ let HAS_SHORT_TERMS = IS_ADDITIVE && !IS_64_BIT && !IS_PRODUCT

#define HIGHEST_BIT ((IS_64_BIT ? 1024 : 128) * (IS_PRODUCT ? 2 : 1))
#ifdef PARTIAL_CELLS
// The limbs line up with a partial's, and so do those that count from LOWEST_BIT / 2.
#define LOWEST_BIT (IS_64_BIT ? (IS_PRODUCT ? -2176 : -1088) : (IS_PRODUCT ? -384 : -256))
#else
#define LOWEST_BIT (IS_64_BIT ? (IS_PRODUCT ? -2148 : -1074) : (IS_PRODUCT ? -350 : -201))
#endif
#ifndef COUNT_BITS
#define COUNT_BITS 48
#endif

// Terms lie below 2^HIGHEST_BIT, and as f64 have no mantissa bit below 2^LOWEST_BIT. Limb k of the
// total counts units of 2^(LOWEST_BIT + 32 k); it gains less than 2^32 at a time and is 64 bits
// wide, so carries can wait until the end. There is room for 2^COUNT_BITS terms, which a variance
// multiplies by their count. After the limbs come counts of the terms that are not finite.
#define LIMBS ((HIGHEST_BIT - LOWEST_BIT + COUNT_BITS * (IS_VARIANCE ? 2 : 1)) / 32 + 2)
#define PLUS_INFINITY 0
#define MINUS_INFINITY 1
#define NOT_A_NUMBER 2
#define TOTAL_CELLS (LIMBS + 3)

FUNC u32 kind_of_special(f64 x) {
  return x > 0 ? PLUS_INFINITY : x < 0 ? MINUS_INFINITY : NOT_A_NUMBER;
}

// 2^exponent, for the exponent of a normal number.
FUNC f64 power_of_two(int exponent) { return f64_of_bits((u64)(exponent + 1023) << 52); }

FUNC void add_to_cell(GLOBAL i64* total, u32 cell, i64 amount) {
  if (amount != 0) atomic_add_64((GLOBAL u64*)total + cell, (u64)amount);
}

// Adds amount * 2^(LOWEST_BIT + position).
FUNC void add_to_total(GLOBAL i64* total, i64 amount, u32 position) {
  const u32 shift = position % 32;
  const i64 above = amount >> (32 - shift);
  add_to_cell(total, position / 32, (u32)((u64)amount << shift));
  add_to_cell(total, position / 32 + 1, (u32)above);
  add_to_cell(total, position / 32 + 2, above >> 32);
}

// `mantissa` has its top bit set, that bit is worth 2^exponent, and its last bit is set if any
// below it was. Rounds to nearest even, to a subnormal or infinity if need be.
FUNC Word round_magnitude(u64 mantissa, int exponent) {
  const int top_field = (int)(INFINITY_BITS >> FRACTION_BITS);
  const int field = exponent + top_field / 2;
  if (field >= top_field) return INFINITY_BITS;
  const int dropped = 63 - FRACTION_BITS + (field < 1 ? 1 - field : 0);
  if (dropped > 64) return 0;
  const u64 kept = mantissa >> (dropped - 1) >> 1;
  const u64 rest = mantissa << (64 - dropped);
  const u64 tie = (u64)1 << 63;
  const bool up = rest > tie || (rest == tie && (kept & 1) != 0);
  // The leading bit, and any carry out of the rounding, land in the exponent field.
  return ((Word)(field < 1 ? 0 : field - 1) << FRACTION_BITS) + (Word)kept + (up ? 1 : 0);
}

FUNC Answer round_total(const LIMB_SPACE i64* limbs) {
  const bool plus = limbs[LIMBS + PLUS_INFINITY] != 0;
  const bool minus = limbs[LIMBS + MINUS_INFINITY] != 0;
  if (limbs[LIMBS + NOT_A_NUMBER] != 0 || (plus && minus)) return number_of_bits(NAN_BITS);
  if (plus || minus) return number_of_bits(INFINITY_BITS | (minus ? SIGN_BIT : 0));

  i64 carry = 0;
  for (u32 k = 0; k < LIMBS; ++k) carry = (carry + limbs[k]) >> 32;
  const bool negative = carry < 0;

  // Carry through the magnitude, and keep its highest three digits and whether any below is set.
  int top = -1;
  u64 high = 0, recent = 0;
  u32 low = 0, sticky = 0, older = 0;
  carry = 0;
  for (u32 k = 0; k < LIMBS; ++k) {
    carry += negative ? -limbs[k] : limbs[k];
    const u32 third = (u32)recent;
    recent = (u64)carry << 32 | recent >> 32;
    if ((u32)carry != 0) {
      top = (int)k;
      high = recent;
      low = third;
      sticky = older;
    }
    older |= third;
    carry >>= 32;
  }
  if (top < 0) return 0;

  const int zeros = leading_zeros_64(high);
  const u64 spilled = (u64)low << zeros;
  const u64 mantissa = high << zeros | spilled >> 32 | (((u32)spilled | sticky) != 0 ? 1 : 0);
  const Word magnitude = round_magnitude(mantissa, LOWEST_BIT + 32 * top + 31 - zeros);
  return number_of_bits(magnitude | (negative ? SIGN_BIT : 0));
}
