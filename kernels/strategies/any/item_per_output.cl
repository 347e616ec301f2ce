// Each item walks along the elements of one output.
//
// Bottleneck: for rows, neighbouring items read far apart, so a GPU wastes most of each load. For
// columns they read side by side, and this is fast if there are many. With few outputs the device
// idles, and a long f32 total stops growing once its terms fall below half of its last place.
#include "lib/group_size.h"
#include "lib/outputs.h"

//@ needs !ENDS_LONG_LOOPS || length <= 65000 | this driver silently ends a loop after 65,535 iterations
//@ pass reduce | ceil_div(outputs, GROUP_SIZE) | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS, GIVEN) {
  const Batch all = BATCH;
  if (item_id() >= outputs) return;

  const Arrays in = elements_of(all, item_id());
  Acc total = identity();
  for (Index i = 0; i < in.n; ++i) total = combine(total, fetch(in, i));
  store(all, item_id(), total);
}
