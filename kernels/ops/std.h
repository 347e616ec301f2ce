// The standard deviation.
//@ types reals

#define TAKES_ROOT 1
#include "ops/families/variance.h"
