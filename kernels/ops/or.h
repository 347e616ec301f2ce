// The bits that are set in any element.
//@ types integers

#define BITWISE_IDENTITY 0
#define BITWISE(a, b) ((a) | (b))
#define ATOMIC_BITWISE WORD_SIZED(atomic_or)
#include "ops/families/bitwise.h"
