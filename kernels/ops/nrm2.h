// The Euclidean norm, in which no square underflows or overflows.
//@ types reals complexes

typedef Number Answer;

#ifndef OWN_ACCUMULATOR
#include "ops/families/squares.h"

typedef Squares Acc;

FUNC Acc identity(void) {
  const Acc none = {0, 0, 0};
  return none;
}

FUNC Acc lift(Element x, Element y, Index i) {
#if IS_COMPLEX
  return add_squares(scaled_square(x.re), scaled_square(x.im));
#else
  return scaled_square(value_of(x));
#endif
}

FUNC Acc combine(Acc a, Acc b) { return add_squares(a, b); }
FUNC Answer finish(Acc a) { return sqrt(scaled_sum(a)) * scale_of(a); }

#define HAS_QUICK_FORM 1
#define QUICK_CAN_FAIL

// The quick form sums plain squares.
typedef Number Quick;
FUNC Quick quick_identity(void) { return 0; }
FUNC Quick quick_combine(Quick a, Quick b) { return a + b; }

FUNC Quick quick_lift(Element x, Element y) {
#if IS_COMPLEX
  return x.re * x.re + x.im * x.im;
#else
  return value_of(x) * value_of(x);
#endif
}

FUNC bool is_sound(Quick q) { return is_medium(q); }

FUNC Acc widen(Quick q, Index first) {
  const Acc square = {0, q, 0};
  return square;
}
#endif
