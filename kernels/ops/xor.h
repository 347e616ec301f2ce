// The bits that are set in an odd number of the elements.
//@ types integers

#define BITWISE_IDENTITY 0
#define BITWISE(a, b) ((a) ^ (b))
#define ATOMIC_BITWISE atomic_xor_word
#include "ops/families/bitwise.h"
