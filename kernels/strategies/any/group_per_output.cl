// Each work-group takes one output. Its items step through the elements side by side, and are then
// folded through a tree.
//
// Bottleneck: for short outputs, the tree and the idle items. For columns, neighbouring items read
// far apart. It is fast for many rows of some thousands of elements.
#include "lib/group_size.h"
#include "lib/outputs.h"

#include "lib/tree_fold.h"

//@ needs !ENDS_LONG_LOOPS || length / GROUP_SIZE <= 65000 | this driver silently ends a loop after 65,535 iterations
//@ pass reduce | outputs | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS, GIVEN) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  const Batch all = BATCH;
  const Arrays in = elements_of(all, group_id());

  Acc mine = identity();
  for (Index i = local_id(); i < in.n; i += GROUP_SIZE) mine = combine(mine, fetch(in, i));
  const Acc total = group_fold(cells, mine);
  if (local_id() == 0) store(all, group_id(), total);
}
