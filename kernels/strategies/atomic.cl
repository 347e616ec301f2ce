// Every item combines its element into one global cell, atomically.
//
// Bottleneck: the cell. Atomics on one address take turns, however many cores there are. Floats
// are added in whatever order the items arrive, so the answer changes from run to run, and an f32
// total stops growing once its terms fall below half of its last place.
#include "lib/group_size.h"
#include "lib/reduction.h"
#include "lib/global_cell.h"

//@ pass reduce | max(1, ceil_div(n, GROUP_SIZE)) | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  const Arrays in = ARRAYS;
  if (item_id() < n) combine_global((GLOBAL Acc*)out, fetch(in, item_id()), in);
}
