// A first kernel leaves one partial a group. A second, of one group, folds those, and one value
// comes back.
//
// Bottleneck: memory, read one element at a time; on small inputs, the second launch. The end of a
// kernel is the only barrier between groups that every device has.
#include "lib/group_size.h"
#include "lib/reduction.h"
#include "lib/grid_stride.h"
#include "lib/partials.h"
#include "lib/tree_fold.h"

//@ pass reduce | groups | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  const Arrays in = ARRAYS;
  const Acc partial = group_fold(cells, fold_grid_stride(in));
  if (local_id() == 0) ((GLOBAL Acc*)scratch)[group_id()] = partial;
}

//@ pass conclude | 1 | GROUP_SIZE
KERNEL(GROUP_SIZE) conclude(ARGUMENTS) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  const Acc total = group_fold(cells, fold_partials(scratch, partials));
  if (local_id() == 0) OUTPUTS[0] = finish(total);
}
