// Which elements count. For an operator that defines SKIPS_NAN, a NaN is a missing value.
#ifdef SKIPS_NAN
FUNC bool is_present(Element x) { return value_of(x) == value_of(x); }
#else
FUNC bool is_present(Element x) { return true; }
#endif

FUNC Number value_or_zero(Element x) { return is_present(x) ? value_of(x) : 0; }
