// The sum of the elements.
//@ types integers reals

FUNC Number factor(Element x) { return value_of(x); }

#include "ops/families/additive.h"
