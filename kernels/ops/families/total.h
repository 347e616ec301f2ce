// What an accumulator's floats are. A strategy whose items each add millions defines WIDE_TOTAL.
#ifdef WIDE_TOTAL
typedef f64 Total;
#else
typedef Number Total;
#endif
