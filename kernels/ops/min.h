// The smallest element.
//@ types integers reals

#define WANTS_SMALLEST 1
#include "ops/families/extreme.h"
