// whole.cl, for a CPU's driver.
#include "partials/format.h"

#define OWN_KERNELS
#include "strategies/exact_cpu.cl"

//@ pass reduce | groups | 1
KERNEL(1) reduce(ARGUMENTS) {
  const Arrays in = ARRAYS;
  add_chunk((GLOBAL i64*)state, in);
}

#include "partials/take_total.h"
