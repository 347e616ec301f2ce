// Sums of terms. A term is factor(x), times cofactor(x, y) if IS_PRODUCT.

typedef Number Answer;

#if IS_PRODUCT
FUNC Number term(Element x, Element y) { return factor(x) * cofactor(x, y); }
#else
FUNC Number term(Element x, Element y) { return factor(x); }
#endif

#if HAS_F64 && !IS_INTEGER && !IS_64_BIT
#if IS_PRODUCT
// In f64, the product of two f32 is not rounded.
FUNC f64 wide_term(Element x, Element y) { return (f64)factor(x) * (f64)cofactor(x, y); }
#else
FUNC f64 wide_term(Element x, Element y) { return factor(x); }
#endif
#endif

// A strategy that adds the terms up in its own way defines OWN_ACCUMULATOR.

#ifndef OWN_ACCUMULATOR
#ifdef WIDE_TOTAL
typedef f64 Acc;
#else
typedef Number Acc;
#define ACC_IS_ONE_WORD (!IS_64_BIT)
#endif

FUNC Acc identity(void) { return 0; }
FUNC Acc lift(Element x, Element y, Index i) { return term(x, y); }
FUNC Acc combine(Acc a, Acc b) { return a + b; }
FUNC Answer finish(Acc a) { return (Answer)a; }

#define HAS_QUICK_FORM 1
typedef Number Quick;

FUNC Quick quick_identity(void) { return 0; }
FUNC Quick quick_lift(Element x, Element y) { return term(x, y); }
FUNC Quick quick_combine(Quick a, Quick b) { return a + b; }
FUNC Acc widen(Quick q, Index first) { return q; }
#endif
