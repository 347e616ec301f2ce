// The index, from 0, of the first smallest element.
//@ types integers reals

#define WANTS_SMALLEST 1
#include "ops/families/value_key.h"

#define FIRST_INDEX 0
#include "ops/families/position.h"
