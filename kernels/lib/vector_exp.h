// An exponential in plain arithmetic. A CPU's compiler vectorises this, but not a call to exp().

#if IS_64_BIT
#define EXP_FLOOR (-750.0)  // below which the result is 0
#define EXP_TERMS 13
#define EXPONENT_BIAS 1023
#define LOG2_E 0x1.71547652b82fep0
#define LN_2_HIGH 0x1.62e42feep-1  // with room for an exact product
#define LN_2_LOW 0x1.a39ef35793c76p-33
#else
#define EXP_FLOOR (-110.0f)
#define EXP_TERMS 7
#define EXPONENT_BIAS 127
#define LOG2_E 0x1.715476p0f
#define LN_2_HIGH 0x1.62e4p-1f
#define LN_2_LOW 0x1.7f7d1cp-20f
#endif

// For x <= 0, or NaN. It is 2^k exp(r), where k is whole and |r| <= ln(2) / 2.
FUNC Number exp_of_negative(Number x) {
  const bool vanishes = x < EXP_FLOOR;  // and is kept from the slow arithmetic of subnormals
  x = vanishes ? 0 : x;
  // Adding this rounds to a whole number, which is left in the lowest bits.
  const Number rounder = (Number)((Word)3 << (FRACTION_BITS - 1));
  const Number rounded = x * LOG2_E + rounder, k = rounded - rounder;
  const Number r = (x - k * LN_2_HIGH) - k * LN_2_LOW;

  Number series = 1, factor = 1;  // Taylor's, times EXP_TERMS!
  UNROLL for (int power = EXP_TERMS; power > 1; --power) {
    factor *= power;
    series = series * r + factor;
  }
  // Scaled in two steps, so that a subnormal result is rounded and not lost.
  const Number scale = number_of_bits((bits_of(rounded) + EXPONENT_BIAS + 64) << FRACTION_BITS);
  return (1 + series * (r * (1 / factor))) * (vanishes ? 0 : scale) * 0x1p-64f;
}
