// Folds with BITWISE(a, b), starting from BITWISE_IDENTITY.

typedef Word Acc;
#define ACC_IS_ONE_WORD (!IS_64_BIT)
typedef Word Answer;

FUNC Acc identity(void) { return BITWISE_IDENTITY; }
FUNC Acc lift(Element x, Element y, Index i) { return x; }
FUNC Acc combine(Acc a, Acc b) { return BITWISE(a, b); }
FUNC Answer finish(Acc a) { return a; }
