// The bits that are set in any element.
//@ types integers

#define BITWISE_IDENTITY 0
#define BITWISE(a, b) ((a) | (b))
#define ATOMIC_BITWISE atomic_or_word
#include "ops/families/bitwise.h"
