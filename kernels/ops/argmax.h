// The index, from 0, of the first largest element.
//@ types integers reals

#define WANTS_SMALLEST 0
#include "ops/families/value_key.h"

#define FIRST_INDEX 0
#include "ops/families/position.h"
