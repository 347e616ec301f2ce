// The sum of the elements that are not NaN.
//@ types reals

#define SKIPS_NAN
#include "ops/families/present.h"

#define IS_PRODUCT 0
FUNC Number factor(Element x) { return value_or_zero(x); }
#include "ops/families/additive.h"
