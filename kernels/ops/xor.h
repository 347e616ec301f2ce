// The bits that are set in an odd number of the elements.
//@ types integers

#define BITWISE_IDENTITY 0
#define BITWISE(a, b) ((a) ^ (b))
#define ATOMIC_BITWISE WORD_SIZED(atomic_xor)
#include "ops/families/bitwise.h"
