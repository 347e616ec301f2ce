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

FUNC Acc combine(Acc a, Acc b) {
  const bool a_leads = a.top > b.top;
  // Two equal infinities would differ by NaN.
  const Number ratio = exp(a.top == b.top ? 0 : -fabs((Number)(a.top - b.top)));
  const Acc both = {a_leads ? a.top : b.top,
                    (a_leads ? a.rest : b.rest) + (1 + (a_leads ? b.rest : a.rest)) * ratio};
  return both;
}

FUNC Answer finish(Acc a) { return a.top + log1p(a.rest); }
