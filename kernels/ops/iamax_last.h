// The index, from 1, of the last element of the largest magnitude.
//@ types reals complexes

#include "ops/families/magnitude_key.h"

#define FIRST_INDEX 1
#define LAST_TIE_WINS
FUNC bool last_tie_wins(Key key) { return key <= (Key)INFINITY_BITS; }  // but the first NaN
#include "ops/families/position.h"
