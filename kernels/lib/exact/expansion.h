// The fast path for long terms: a sum held in a few f64 of falling size. Each takes in what the one
// before it rounded away; `lost` stays zero for as long as the last one rounds nothing away.
#include "lib/two_sum.h"

#if IS_PRODUCT && IS_64_BIT
#define LEVELS 3
#else
#define LEVELS 2
#endif

typedef struct {
  f64 level[LEVELS];
  f64 lost;  // NaN after an overflow, or a term that is not finite
} Expansion;

FUNC Expansion empty_expansion(void) {
  const Expansion zero = {{0}, 0};
  return zero;
}

FUNC Expansion grow(Expansion e, f64 term, u32 first_level) {
  UNROLL for (u32 k = first_level; k < LEVELS; ++k) {
    const f64 sum = e.level[k] + term;
    term = ROUNDED_AWAY(e.level[k], term, sum);
    e.level[k] = sum;
  }
  e.lost += fabs(term);
  return e;
}

#if IS_PRODUCT
FUNC Expansion add_product(Expansion e, f64 a, f64 b) {
#if IS_64_BIT
  // fma() gives what the product rounded away, unless that is too small to be an f64.
  const f64 product = rounded_product(a, b);
  e.lost += (fabs(product) < 0x1p-960) & (a != 0) & (b != 0) ? 1.0 : 0.0;
  return grow(grow(e, product, 0), fma(a, b, -product), 1);
#else
  return grow(e, a * b, 0);  // in f64, the product of two f32 is not rounded
#endif
}
#endif

FUNC Expansion add_term(Expansion e, Element x, Element y) {
#if IS_COMPLEX
  return add_product(add_product(e, x.re, x.re), x.im, x.im);
#elif IS_PRODUCT
  return add_product(e, factor(x), cofactor(x, y));
#else
  return grow(e, factor(x), 0);
#endif
}

FUNC void deposit_expansion(Digits digits, Expansion e) {
  UNROLL for (u32 k = 0; k < LEVELS; ++k) deposit_f64(digits, e.level[k]);
}
