// The bits that are set in every element.
//@ types integers

#define BITWISE_IDENTITY (~(Word)0)
#define BITWISE(a, b) ((a) & (b))
#define ATOMIC_BITWISE atomic_and_word
#include "ops/families/bitwise.h"
