// The logarithm of the sum of the exponentials, none of which overflows.
//@ types reals
#include "ops/families/total.h"

// The sum is exp(top) * (1 + rest). The 1 is kept apart, so that a small rest is not lost beside
// it.
typedef struct {
  Total top;  // the largest element
  Total rest;
} Acc;
typedef Number Answer;

FUNC Acc identity(void) {
  const Acc none = {number_of_bits(SIGN_BIT | INFINITY_BITS), -1};
  return none;
}

FUNC Acc lift(Element x, Element y, Index i) {
  const Acc one = {value_of(x), -(Total)0};  // adding -0 is free: it changes no number
  return one;
}

#if HAS_SERIAL_ITEMS
#include "lib/vector_exp.h"
#else
#define exp_of_negative exp
#endif

// The smaller exponential over the larger. Two equal infinities would differ by NaN.
FUNC Number ratio_of(Number a, Number b) { return exp_of_negative(a == b ? 0 : -fabs(a - b)); }

FUNC Acc combine(Acc a, Acc b) {
  const bool a_leads = a.top > b.top;
  const Number ratio = ratio_of((Number)a.top, (Number)b.top);
  const Acc both = {a_leads ? a.top : b.top,
                    (a_leads ? a.rest : b.rest) + (1 + (a_leads ? b.rest : a.rest)) * ratio};
  return both;
}

FUNC Answer finish(Acc a) { return a.top + log1p(a.rest); }

#ifdef WIDE_TOTAL
#define HAS_QUICK_FORM 1

// A run is short enough for the elements' own precision.
typedef struct {
  Number top;
  Number rest;
} Quick;

FUNC Quick narrow(Acc a) {
  const Quick run = {(Number)a.top, (Number)a.rest};
  return run;
}

FUNC Quick quick_identity(void) { return narrow(identity()); }
FUNC Quick quick_lift(Element x, Element y) { return narrow(lift(x, y, 0)); }

FUNC Quick quick_combine(Quick a, Quick b) {
  const bool a_leads = a.top > b.top;
  const Number led = (1 + (a_leads ? b.rest : a.rest)) * ratio_of(a.top, b.top);
  const Quick both = {a_leads ? a.top : b.top, (a_leads ? a.rest : b.rest) + led};
  return both;
}

FUNC Acc widen(Quick q, Index first) {
  const Acc run = {q.top, q.rest};
  return run;
}
#endif
