// Rows of a few elements. Each item folds whole rows in its registers. Its loads are narrow, but
// its neighbours use the rest of each cache line, and there is no barrier to wait at.
//
// Bottleneck: memory; beyond a few elements, the cache's lookups.
#include "lib/run.h"

//@ let LENGTH = length

//@ pass reduce | ceil_div(outputs, GROUP_SIZE * LOADS) | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS, GIVEN) {
  length = LENGTH;
  const Batch all = BATCH;
  const Index first = group_id() * (GROUP_SIZE * LOADS) + local_id();

  // All of the loads are issued before any is used. Past the end, they read the last row.
  Element xs[LOADS][LENGTH], ys[LOADS][LENGTH];
  UNROLL for (u32 k = 0; k < LOADS; ++k) {
    const Arrays row = elements_of(all, smaller(first + k * GROUP_SIZE, outputs - 1));
    UNROLL for (u32 i = 0; i < LENGTH; ++i) {
      xs[k][i] = row.x[i];
      ys[k][i] = INPUTS == 2 ? row.y[i] : xs[k][i];
    }
  }
  UNROLL for (u32 k = 0; k < LOADS; ++k) {
    const Index output = first + k * GROUP_SIZE;
    Run run = empty_run();
    UNROLL for (u32 i = 0; i < LENGTH; ++i) run = extend(run, xs[k][i], ys[k][i], i);
    if (output < outputs) {
      store(all, output, close_run(run, elements_of(all, output), 0, LENGTH, 1, 1));
    }
  }
}
