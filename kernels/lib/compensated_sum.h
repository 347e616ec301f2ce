#include "lib/two_sum.h"

// A sum, and what its additions have rounded away.
typedef struct {
  Number sum;
  Number error;
} Acc;

FUNC Acc identity(void) {
  const Acc zero = {0, 0};
  return zero;
}

FUNC Acc lift(Element x, Element y, Index i) {
#if IS_PRODUCT
  const Number product = rounded_product(factor(x), cofactor(x, y));
  const Acc exact = {product, fma(factor(x), cofactor(x, y), -product)};
#else
  const Acc exact = {factor(x), -(Number)0};  // adding -0 is free: it changes no number
#endif
  return exact;
}

// The error is moved back into the sum as far as it fits, so that it stays small however many
// terms there are.
FUNC Acc combine(Acc a, Acc b) {
  const Number sum = a.sum + b.sum;
  const Number error = (a.error + b.error) + ROUNDED_AWAY(a.sum, b.sum, sum);
  const Number mended = sum + error;
  const bool finite = mended - mended == 0;  // after an overflow the error is NaN, and no use
  const Acc both = {finite ? mended : sum, finite ? error - (mended - sum) : 0};
  return both;
}

FUNC Answer finish(Acc a) { return a.sum; }

#define HAS_QUICK_FORM 1
#define QUICK_CAN_FAIL

// Within a run the error cannot grow far, and a run that overflows is done again with combine().
typedef Acc Quick;

FUNC Quick quick_identity(void) { return identity(); }
FUNC Quick quick_lift(Element x, Element y) { return lift(x, y, 0); }
FUNC bool is_sound(Quick q) { return q.error - q.error == 0; }
FUNC Acc widen(Quick q, Index first) { return q; }

FUNC Quick quick_combine(Quick a, Quick b) {
  const Number sum = a.sum + b.sum;
  const Quick both = {sum, (a.error + b.error) + ROUNDED_AWAY(a.sum, b.sum, sum)};
  return both;
}
