// The sum of the products of two arrays.
//@ types integers reals

#define IS_PRODUCT 1
FUNC Number factor(Element x) { return value_of(x); }
FUNC Number cofactor(Element x, Element y) { return value_of(y); }

#include "ops/families/additive.h"
