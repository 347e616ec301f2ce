// The element with the largest key. The smallest key is that of the right answer for no elements.

#include "ops/families/value_key.h"

typedef Key Acc;
#define ACC_IS_ONE_WORD (!IS_64_BIT)
typedef Number Answer;

FUNC Acc identity(void) { return (Key)SIGN_BIT; }
FUNC Acc lift(Element x, Element y, Index i) { return key_of(x); }
FUNC Acc combine(Acc a, Acc b) { return a > b ? a : b; }
FUNC Answer finish(Acc a) { return number_of_key(a); }
