// The index, from 1, of the first element of the largest magnitude.
//@ types reals complexes

#include "ops/families/magnitude_key.h"

#define FIRST_INDEX 1
#include "ops/families/position.h"
