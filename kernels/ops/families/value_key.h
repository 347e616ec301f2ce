// Maps elements, one to one, to signed integers among which the wanted element is the largest.
// Integer comparison has none of the traps of max() and fmax(): NaN, -0 and flushed subnormals.

#if IS_INTEGER
#if IS_SIGNED
#define KEY_MASK (WANTS_SMALLEST ? ~(Word)0 : 0)
#else
#define KEY_MASK (WANTS_SMALLEST ? ~SIGN_BIT : SIGN_BIT)
#endif

FUNC Key key_of(Element x) { return (Key)(x ^ KEY_MASK); }
FUNC Number number_of_key(Key key) { return (Word)key ^ KEY_MASK; }
FUNC Key merge_equals(Key key) { return key; }
#else
#define NEGATION (WANTS_SMALLEST ? SIGN_BIT : 0)
#define NEGATIVE_NANS (((Word)1 << FRACTION_BITS) - 1)

// Sign and magnitude to two's complement order, and back.
FUNC Word reorder(Word bits) { return (Key)bits < 0 ? bits ^ ~SIGN_BIT : bits; }

// Negative NaNs would sort below -inf. The subtraction wraps them round to the top, above +NaN.
FUNC Key key_of(Element x) {
  return (Key)(reorder(bits_of(value_of(x)) ^ NEGATION) - NEGATIVE_NANS);
}

FUNC Number number_of_key(Key key) {
  return number_of_bits(reorder((Word)key + NEGATIVE_NANS) ^ NEGATION);
}

// One key for every NaN, and one for both zeros.
FUNC Key merge_equals(Key key) {
  const Key first_nan = (Key)(INFINITY_BITS + 1 - NEGATIVE_NANS);
  const Key zero = -(Key)NEGATIVE_NANS;
  return key > first_nan ? first_nan : key == zero - 1 ? zero : key;
}
#endif
