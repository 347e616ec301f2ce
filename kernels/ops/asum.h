// The sum of the magnitudes; of a complex number, |re| + |im|.
//@ types reals complexes

#define IS_PRODUCT 0
FUNC Number factor(Element x) { return magnitude_of(x); }

#include "ops/families/additive.h"
