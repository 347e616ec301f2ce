// The bits of a magnitude sort as the magnitude does, with NaN above infinity.

// Only integer operations touch a real element, so a device that flushes subnormals ranks them.
FUNC Key key_of(Element x) {
#if IS_COMPLEX
  return (Key)(bits_of(magnitude_of(x)) & ~SIGN_BIT);
#else
  return (Key)(bits_of(value_of(x)) & ~SIGN_BIT);
#endif
}

// One key for every NaN.
FUNC Key merge_equals(Key key) { return key > (Key)INFINITY_BITS ? (Key)INFINITY_BITS + 1 : key; }
