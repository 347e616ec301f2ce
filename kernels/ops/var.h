// The variance.
//@ types reals

#define TAKES_ROOT 0
#include "ops/families/variance.h"
