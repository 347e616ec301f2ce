// The smallest of the elements that are not NaN.
//@ types reals

#define SKIPS_NAN
#include "ops/min.h"
