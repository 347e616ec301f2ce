// The slow path, which takes any term: its mantissa is shifted into place and added, as integers,
// to digits of DIGIT_BITS. After the DIGITS digits come the counts of the terms that are not
// finite. The includer defines Digits and add_digit(Digits, u32 index, i64 amount).

// Adds a magnitude below 2^`bits`, times 2^(LOWEST_BIT + position).
FUNC void deposit(Digits digits, u64 magnitude, u32 bits, bool negative, u32 position) {
  const u32 shift = position % DIGIT_BITS;
  UNROLL for (u32 k = 0; k * DIGIT_BITS < bits + DIGIT_BITS - 1; ++k) {
    const u64 moved = k == 0 ? magnitude << shift : magnitude >> 1 >> (k * DIGIT_BITS - shift - 1);
    const i64 digit = (i64)(moved & (((u64)1 << DIGIT_BITS) - 1));
    add_digit(digits, position / DIGIT_BITS + k, negative ? -digit : digit);
  }
}

// A finite f64 is its mantissa times 2^exponent.
FUNC u32 field_of(f64 x) { return (u32)(bits_of_f64(x) >> 52) & 0x7ff; }
FUNC int exponent_of(f64 x) { return (field_of(x) == 0 ? 1 : (int)field_of(x)) - 1075; }
FUNC u64 mantissa_of(f64 x) {
  return (bits_of_f64(x) & (((u64)1 << 52) - 1)) | (field_of(x) == 0 ? 0 : (u64)1 << 52);
}

FUNC void deposit_f64(Digits digits, f64 x) {
  if (field_of(x) == 0x7ff) {
    add_digit(digits, DIGITS + kind_of_special(x), 1);
  } else if (x != 0) {
    deposit(digits, mantissa_of(x), 53, x < 0, exponent_of(x) - LOWEST_BIT);
  }
}

#if IS_PRODUCT
FUNC void deposit_product(Digits digits, f64 a, f64 b) {
#if IS_64_BIT
  if (field_of(a) == 0x7ff || field_of(b) == 0x7ff) {
    deposit_f64(digits, a * b);
    return;
  }
  const u64 low = mantissa_of(a) * mantissa_of(b);
  const u64 high = multiply_high_64(mantissa_of(a), mantissa_of(b));
  const u32 position = exponent_of(a) + exponent_of(b) - LOWEST_BIT;
  deposit(digits, low << 11 >> 11, 53, (a < 0) != (b < 0), position);
  deposit(digits, high << 11 | low >> 53, 53, (a < 0) != (b < 0), position + 53);
#else
  deposit_f64(digits, a * b);  // in f64, the product of two f32 is not rounded
#endif
}
#endif

FUNC void deposit_term(Digits digits, Element x, Element y) {
#if IS_COMPLEX
  deposit_product(digits, x.re, x.re);
  deposit_product(digits, x.im, x.im);
#elif IS_PRODUCT
  deposit_product(digits, factor(x), cofactor(x, y));
#else
  deposit_f64(digits, factor(x));
#endif
}
