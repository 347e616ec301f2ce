// The sum of the elements.
//@ types integers reals

#define IS_PRODUCT 0
FUNC Number factor(Element x) { return value_of(x); }

#include "ops/families/additive.h"
