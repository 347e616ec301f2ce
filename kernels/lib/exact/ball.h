// Ball arithmetic: a number that is known to within a radius. For 64-bit types its middle is a pair
// of f64. Each radius is generous enough to cover its own rounding; docs/exact.md has the proof.
#include "lib/two_sum.h"

typedef struct {
  f64 high;
  f64 low;  // 0 for the narrower types
  f64 radius;
} Ball;

#if IS_64_BIT
#define FEW_ROUNDINGS 0x1p-100  // of the middle, relative to it
#define UNDERFLOWS 0x1p-1000

FUNC Ball ball(f64 high, f64 low, f64 radius) {
  const f64 sum = high + low;
  const Ball tidy = {sum, ROUNDED_AWAY(high, low, sum), radius};
  return tidy;
}

#else
#define FEW_ROUNDINGS 0x1p-50
#define UNDERFLOWS 0  // nothing made of f32 comes near the limits of f64

FUNC Ball ball(f64 high, f64 low, f64 radius) {
  const Ball plain = {high, 0, radius};
  return plain;
}
#endif

// Off by less than a last place, and exact if the quotient is an f64. Dividing would take longer.
FUNC f64 quotient(f64 number, f64 count, f64 inverse) {
  const f64 rough = rounded_product(number, inverse);
  return fma(fma(-rough, count, number), inverse, rough);
}

// `count` is a whole number. A quotient that needs no rounding keeps a radius of zero.
FUNC Ball divided(Ball a, f64 count) {
  const f64 inverse = 1 / count;
  const f64 high = quotient(a.high, count, inverse), remainder = fma(-high, count, a.high);
#if IS_64_BIT
  const f64 rest = remainder + a.low, low = quotient(rest, count, inverse);
  const bool is_exact = ROUNDED_AWAY(remainder, a.low, rest) == 0 && fma(-low, count, rest) == 0;
#else
  const f64 low = 0;
  const bool is_exact = remainder == 0;
#endif
  const f64 radius = a.radius * inverse + fabs(high) * FEW_ROUNDINGS + UNDERFLOWS;
  return ball(high, low, is_exact && a.radius == 0 ? 0 : radius);
}

// count * squares - sum^2
FUNC Ball spread(Ball sum, Ball squares, f64 count) {
  const f64 given = count * squares.radius + (2 * fabs(sum.high) + sum.radius) * sum.radius;
#if IS_64_BIT
  const f64 left = rounded_product(count, squares.high);
  const f64 right = rounded_product(sum.high, sum.high);
  const f64 left_low = fma(count, squares.high, -left) + count * squares.low;
  const f64 right_low = fma(sum.high, sum.high, -right) + 2 * sum.high * sum.low;
  const f64 low = ROUNDED_AWAY(left, -right, left - right) + (left_low - right_low);
#else
  const f64 left = count * squares.high, right = sum.high * sum.high, low = 0;
#endif
  return ball(left - right, low, given + (left + right) * FEW_ROUNDINGS + UNDERFLOWS);
}

// Over the product of two whole numbers, with one division.
FUNC Ball divided_by_both(Ball a, f64 first, f64 second) {
#if IS_64_BIT
  const f64 divisor = rounded_product(first, second), inverse = 1 / divisor;
  const f64 high = rounded_product(a.high, inverse);
  const f64 rest = fma(-high, divisor, a.high) + a.low - high * fma(first, second, -divisor);
#else
  const f64 inverse = 1 / (first * second), high = a.high * inverse, rest = 0;
#endif
  return ball(high, rest * inverse, a.radius * inverse + fabs(high) * FEW_ROUNDINGS + UNDERFLOWS);
}

FUNC Ball root(Ball a) {
  const f64 high = sqrt(a.high), inverse = 1 / high;
  const f64 low = (fma(-high, high, a.high) + a.low) * inverse / 2;
  return ball(high, low, (a.radius + UNDERFLOWS) * inverse + high * FEW_ROUNDINGS);
}

// The one answer to which the whole ball rounds, or IN_DOUBT.
FUNC Answer certain_answer(Ball a) {
  const f64 last = IS_64_BIT ? a.low : a.high;
  const f64 reach = a.radius == 0 ? 0 : 2 * a.radius + fabs(last) * 0x1p-51;
#if IS_64_BIT
  const Answer below = a.high + (a.low - reach), above = a.high + (a.low + reach);
#else
  const Answer below = (Answer)(a.high - reach), above = (Answer)(a.high + reach);
#endif
  return bits_of(below) == bits_of(above) && below == above ? below : number_of_bits(IN_DOUBT);
}
