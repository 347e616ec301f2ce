// The quick path of `exact`: an accumulator that adds in about twice the result's precision, and
// knows how far off it can be. Its answer is either the correctly rounded one, or IN_DOUBT.
#include "lib/exact/terms.h"

#define IN_DOUBT (~(Word)0)  // a NaN that is never an answer
#include "lib/exact/ball.h"

// Each addition that may round adds its result's magnitude to `slack`, and is off by at most 2^-53
// of that (Wilkinson's running bound).
typedef struct {
  f64 high;
#if IS_64_BIT
  f64 low;  // what the additions to `high` rounded away
#endif
  f64 slack;
} Sum;

FUNC Sum add_sums(Sum a, Sum b) {
  Sum both;
  both.high = a.high + b.high;
#if IS_64_BIT
  const f64 lows = a.low + b.low;
  both.low = lows + ROUNDED_AWAY(a.high, b.high, both.high);
  both.slack = a.slack + b.slack + (fabs(lows) + fabs(both.low));
#else
  both.slack = a.slack + b.slack + fabs(both.high);
#endif
  return both;
}

// Adding -0 is free: it changes no number.
FUNC Sum sum_of(f64 term) {
#if IS_64_BIT
  const Sum one = {term, -0.0, -0.0};
#else
  const Sum one = {term, -0.0};
#endif
  return one;
}

FUNC Sum product_of(f64 a, f64 b) {
#if IS_64_BIT
  // fma() gives what the product rounded away, unless that is too small to be an f64.
  const f64 product = rounded_product(a, b);
  const Sum one = {product, fma(a, b, -product), (a != 0) & (b != 0) ? UNDERFLOWS : 0};
  return one;
#else
  return sum_of(a * b);
#endif
}

FUNC Ball ball_of(Sum sum) {
#if IS_64_BIT
  return ball(sum.high, sum.low, sum.slack * 0x1p-51);
#else
  return ball(sum.high, 0, sum.slack * 0x1p-51);
#endif
}

// A short sum often lies exactly between two answers, where no bound can decide. But all terms are
// multiples of the least one's last place, so nothing is rounded while `slack` is below 2^53 of
// those.
//@ let TERM_BITS = (TYPE_F16 ? 11 : TYPE_BF16 ? 8 : TYPE_F32 ? 24 : 53) * (IS_PRODUCT ? 2 : 1)
//@ let SEEKS_TIES = (IS_ADDITIVE || IS_MEAN) && TERM_BITS <= 53
// Rows and columns know their length, unless some elements do not count.
#ifdef SKIPS_NAN
//@ let COUNTS = IS_MEAN || IS_VARIANCE
#else
//@ let COUNTS = (IS_MEAN || IS_VARIANCE) && IS_SEGMENTS
#endif
// A variance claims the count's room in any case, or an item would hold more than its registers do.
//@ let ACC_BYTES = (IS_64_BIT ? 24 : 16) * (1 + IS_VARIANCE) + 8 * (SEEKS_TIES + (COUNTS || IS_VARIANCE))

typedef struct {
  Sum terms;
#if IS_VARIANCE
  Sum elements;
#endif
#if COUNTS
  Index count;
#endif
#if SEEKS_TIES
  u32 least;  // the top bits of the least magnitude that is not zero, or of just below it
#endif
} Acc;

FUNC Acc identity(void) {
  Acc none = {{0}};
#if SEEKS_TIES
  none.least = ~0u;
#endif
  return none;
}

FUNC Acc lift(Element x, Element y, Index i) {
  Acc one;
#if IS_COMPLEX
  one.terms = add_sums(product_of(x.re, x.re), product_of(x.im, x.im));
#elif IS_PRODUCT
  one.terms = product_of(factor(x), cofactor(x, y));
#else
  one.terms = sum_of(factor(x));
#endif
#if IS_VARIANCE
  one.elements = sum_of(factor(x));
#endif
#if COUNTS
  one.count = is_present(x);
#endif
#if SEEKS_TIES
  one.least = (u32)((2 * bits_of_f64(one.terms.high) - 1) >> 32);  // zero wraps round to the top
#endif
  return one;
}

FUNC Acc combine(Acc a, Acc b) {
  a.terms = add_sums(a.terms, b.terms);
#if IS_VARIANCE
  a.elements = add_sums(a.elements, b.elements);
#endif
#if COUNTS
  a.count += b.count;
#endif
#if SEEKS_TIES
  a.least = min(a.least, b.least);
#endif
  return a;
}

FUNC Answer finish(Acc a, Index count) {
  Ball result = ball_of(a.terms);
#if SEEKS_TIES
  const u32 slack_field = (u32)(bits_of_f64(a.terms.slack) >> 52) & 0x7ff;
  if (slack_field < (a.least >> 21) + 54 - TERM_BITS) result.radius = 0;
#endif
#if COUNTS
  count = a.count;
#endif
#if IS_MEAN || IS_VARIANCE
  if (count <= (Index)DDOF) return number_of_bits(NAN_BITS);
#endif
#if IS_NORM || IS_VARIANCE
  if (result.high == 0 && result.radius == 0) return 0;
#endif
#if IS_MEAN
  result = divided(result, (f64)count);
#elif IS_VARIANCE
  if (count == 1 && result.high - result.high == 0) return 0;
  result = spread(ball_of(a.elements), result, (f64)count);
  result = divided_by_both(result, (f64)count, (f64)(count - DDOF));
#endif
#if TAKES_ROOT
  result = root(result);
#endif
  return certain_answer(result);
}

// The outputs that are in doubt. Past its capacity the list only counts them.
typedef struct {
  GLOBAL u64* count;
  GLOBAL Index* list;
  Index capacity;
} Doubts;

#define DOUBTS \
  { (GLOBAL u64*)state, (GLOBAL Index*)scratch + doubts_offset, doubts_capacity }

FUNC void note_doubt(Doubts doubts, Index k) {
  const u64 place = atomic_add_64(doubts.count, (u64)1);
  if (place < doubts.capacity) doubts.list[place] = k;
}
