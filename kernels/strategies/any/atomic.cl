// Every item combines its element into its output's cell, atomically. A launch before it resets the
// cells, and one after it turns them into answers.
//
// Bottleneck: the cells, for which items queue; the fewer outputs, the longer the queues. Floats
// are added in whatever order the items arrive, so the answers change from run to run.
#include "lib/group_size.h"
#include "lib/outputs.h"

#include "lib/combine_global.h"

#if IS_ADDITIVE || IS_EXTREME || IS_BITWISE
#define CELLS ((GLOBAL Acc*)OUTPUTS)
#else
//@ needs outputs * ACC_BYTES <= n * ELEMENT_BYTES / 10 + 60 * 1048576 | its cells would take more than a tenth of the input's memory
//@ scratch outputs * ACC_BYTES
#define CELLS ((GLOBAL Acc*)scratch)
#endif

//@ pass reset | ceil_div(outputs, GROUP_SIZE) | GROUP_SIZE
KERNEL(GROUP_SIZE) reset(ARGUMENTS, GIVEN) {
  if (item_id() < outputs) CELLS[item_id()] = identity();
}

//@ pass reduce | ceil_div(n, GROUP_SIZE) | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS, GIVEN) {
  const Batch all = BATCH;
  const Index at = item_id();
  if (at >= n) return;

#if IS_SEGMENTS
  Index k = 0;  // becomes the last segment that starts at or before this element
  for (Index above = outputs; above - k > 1;) {
    const Index middle = (k + above) / 2;
    if (cut(all, middle) <= at) {
      k = middle;
    } else {
      above = middle;
    }
  }
  const Index i = at - cut(all, k);
#else
  const Index k = at / (length * width) * width + at % width, i = at / width % length;
#endif
  const Arrays in = elements_of(all, k);
  if (i < in.n) combine_global(CELLS + k, fetch(in, i), in);
}

//@ pass conclude | ceil_div(outputs, GROUP_SIZE) | GROUP_SIZE
KERNEL(GROUP_SIZE) conclude(ARGUMENTS, GIVEN) {
  const Batch all = BATCH;
  if (item_id() < outputs) store(all, item_id(), CELLS[item_id()]);
}
