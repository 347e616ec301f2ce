// Both passes in one launch: each group leaves a partial and takes a ticket, and the group that
// draws the last ticket folds the partials.
//
// Bottleneck: memory, read one element at a time. It saves a launch, but needs a fence that orders
// memory between groups, which OpenCL 1.2 does not have.
#include "lib/group_size.h"
#include "lib/reduction.h"
#include "lib/grid_stride.h"
#include "lib/partials.h"
#include "lib/ticket.h"
#include "lib/tree_fold.h"

//@ state 4
//@ pass reduce | groups | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  GROUP_OWNS u32 verdict;
  const Arrays in = ARRAYS;
  const Acc partial = group_fold(cells, fold_grid_stride(in));
  if (local_id() == 0) ((GLOBAL Acc*)scratch)[group_id()] = partial;

  const bool last = is_last_group((GLOBAL u32*)state, &verdict);
  const Acc total = group_fold(cells, fold_partials(scratch, last ? group_count() : 0));
  if (last && local_id() == 0) OUTPUTS[0] = finish(total);
}
