// Sums of terms. A term is factor(x), times cofactor(x, y) if the operator defines IS_PRODUCT.

#define IS_ADDITIVE 1
typedef Number Answer;

#ifdef IS_PRODUCT
FUNC Number term(Element x, Element y) { return factor(x) * cofactor(x, y); }
#else
FUNC Number term(Element x, Element y) { return factor(x); }
#endif

// In f64, the product of two f32 is not rounded.
#if HAS_F64 && !IS_INTEGER && !IS_64_BIT
#ifdef IS_PRODUCT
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
FUNC bool is_sound(Quick q) { return true; }
FUNC Acc widen(Quick q, Index first) { return q; }
#endif
