// The largest element.
//@ types integers reals

#define WANTS_SMALLEST 0
#include "ops/families/extreme.h"
