// Maps elements, one to one, to signed integers among which the wanted element is the largest.

#if IS_INTEGER
#if WANTS_SMALLEST && IS_SIGNED
#define KEY_MASK (~(Word)0)
#elif WANTS_SMALLEST
#define KEY_MASK (~SIGN_BIT)
#elif IS_SIGNED
#define KEY_MASK ((Word)0)
#else
#define KEY_MASK SIGN_BIT
#endif

// The wanted element has the largest key.
FUNC Key key_of(Element x) { return (Key)(x ^ KEY_MASK); }
FUNC Number number_of_key(Key key) { return (Word)key ^ KEY_MASK; }
FUNC Key merge_equals(Key key) { return key; }
#else
#if WANTS_SMALLEST
#define NEGATION SIGN_BIT
#else
#define NEGATION ((Word)0)
#endif
#ifdef SKIPS_NAN
#define NEGATIVE_NANS ((Word)0)
#else
#define NEGATIVE_NANS (((Word)1 << FRACTION_BITS) - 1)
#endif

// Sign and magnitude to two's complement order, and back.
FUNC Word reorder(Word bits) { return (Key)bits < 0 ? bits ^ ~SIGN_BIT : bits; }

// The wanted element has the largest key, and integers have none of the traps of max() and fmax().
// Negative NaNs would sort below -inf. The subtraction wraps them round to the top, above +NaN.
FUNC Key key_of(Element x) {
#ifdef SKIPS_NAN
  if (value_of(x) != value_of(x)) return (Key)SIGN_BIT;  // the lowest key, which is a NaN's
#endif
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
