// The sum of the elements over their count. The sum may be beyond the type's range.
//@ types reals
#include "ops/families/present.h"

typedef Number Answer;

#ifndef OWN_ACCUMULATOR
#include "ops/families/total.h"

#if IS_64_BIT
#define LARGE 0x1p900
#else
#define LARGE 0x1p64f
#endif

// What is above LARGE is summed apart, in units of 2^64.
typedef struct {
  Total sum;
  Total large;
  Index count;
} Acc;

FUNC Acc identity(void) {
  const Acc none = {0, 0, 0};
  return none;
}

FUNC Acc lift(Element x, Element y, Index i) {
  const Number value = value_or_zero(x);
  const bool is_large = fabs(value) > LARGE;
  const Acc one = {is_large ? 0 : value, is_large ? value * 0x1p-64f : 0, is_present(x)};
  return one;
}

FUNC Acc combine(Acc a, Acc b) {
  const Acc both = {a.sum + b.sum, a.large + b.large, a.count + b.count};
  return both;
}

FUNC Answer finish(Acc a) {
  if (a.large == 0) return a.sum / (Total)a.count;
  return (a.large + a.sum * 0x1p-64f) / (Total)a.count * 0x1p64f;
}

#define HAS_QUICK_FORM 1
#define QUICK_CAN_FAIL

typedef struct {
  Number sum;
  u32 count;
} Quick;

FUNC Quick quick_identity(void) {
  const Quick none = {0, 0};
  return none;
}

FUNC Quick quick_lift(Element x, Element y) {
  const Quick one = {value_or_zero(x), is_present(x)};
  return one;
}

FUNC Quick quick_combine(Quick a, Quick b) {
  const Quick both = {a.sum + b.sum, a.count + b.count};
  return both;
}

FUNC bool is_sound(Quick q) { return fabs(q.sum) <= LARGE; }

FUNC Acc widen(Quick q, Index first) {
  const Acc run = {q.sum, 0, q.count};
  return run;
}
#endif
