// The partial of a whole array: the sum of `exact`, not yet rounded.
#include "partials/format.h"

#define OWN_KERNELS
#include "strategies/exact.cl"

//@ pass reduce | groups | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  GROUP_OWNS Accumulators accumulators;
  const Arrays in = ARRAYS;
  add_share((GLOBAL i64*)state, &accumulators, in);
}

#include "partials/take_total.h"
