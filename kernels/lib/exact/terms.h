// What `exact` adds up. An element's term is factor(x), times cofactor(x, y) if IS_PRODUCT; a
// complex element has a square for each part. A variance sums its elements beside their squares.
#pragma once
#define OWN_ACCUMULATOR
#include "lib/reduction.h"

//@ needs IS_ADDITIVE && !IS_INTEGER && !IS_COMPLEX || IS_NORM || IS_MEAN || IS_VARIANCE | it only applies to sums of real floats, norms, means and variances
//@ needs HAS_F64 | the device has no f64
//@ needs HAS_ATOMICS_64 | the device has no 64-bit atomics
//@ needs HAS_F32_SUBNORMALS || TYPE_F64 || TYPE_C128 | the device flushes f32 subnormals

#if !IS_VARIANCE
#define TAKES_ROOT IS_NORM
#endif

#if IS_NORM
#define IS_PRODUCT 1
#if !IS_COMPLEX
FUNC Number factor(Element x) { return value_of(x); }
#endif
#elif !IS_ADDITIVE
#define IS_PRODUCT IS_VARIANCE
FUNC Number factor(Element x) { return value_or_zero(x); }
#endif

#if IS_PRODUCT && !IS_ADDITIVE && !IS_COMPLEX
FUNC Number cofactor(Element x, Element y) { return factor(x); }
#endif
