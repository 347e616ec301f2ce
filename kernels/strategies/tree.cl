// Each group folds its elements through a tree in local memory, with a barrier between levels, and
// leaves one partial for the host.
//
// Bottleneck: the barriers, and the items that idle as the tree narrows. Each step of LADDER adds
// one classic optimisation to those before it:
//   interleaved  item i adds cell i + reach where i is a multiple of 2 * reach: warps diverge
//   sequential   the lower half adds the upper half: whole warps work or rest
//   first_add    each item adds two elements as it loads, so none idles from the start
//   unrolled     the levels are written out, with no loop to run
//   cascade      each item adds ITEMS elements first, so that the tree's cost is shared out
//@ param LADDER = sequential | interleaved sequential first_add unrolled cascade | optimisation step
#if LADDER_CASCADE
//@ param ITEMS = 16 | 4 8 16 32 64 | elements for each item, at the step cascade
//@ needs ITEMS <= 16384 | ITEMS is at most 16384
#else
//@ let ITEMS = LADDER_INTERLEAVED || LADDER_SEQUENTIAL ? 1 : 2
#endif
#include "lib/group_size.h"
#include "lib/reduction.h"
#include "lib/tree_fold.h"

//@ let groups = max(1, ceil_div(n, GROUP_SIZE * ITEMS))
//@ pass reduce | groups | GROUP_SIZE
//@ partials groups
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  GROUP_OWNS Acc cells[GROUP_SIZE];
  const Arrays in = ARRAYS;
  const u32 me = local_id();

  const Index first = (Index)group_id() * GROUP_SIZE * ITEMS + me;
  Acc mine = fetch(in, first);
  for (u32 k = 1; k < ITEMS; ++k) mine = combine(mine, fetch(in, first + k * GROUP_SIZE));
  cells[me] = mine;
  local_barrier();

#if LADDER_INTERLEAVED
  NO_UNROLL for (u32 reach = 1; reach < GROUP_SIZE; reach *= 2) {
    if (me % (2 * reach) == 0 && me + reach < GROUP_SIZE) {
      cells[me] = combine(cells[me], cells[me + reach]);
    }
    local_barrier();
  }
#elif LADDER_SEQUENTIAL || LADDER_FIRST_ADD
  NO_UNROLL for (u32 reach = TREE_TOP; reach > 0; reach /= 2) fold_level(cells, reach);
#else
  UNROLL for (u32 reach = TREE_TOP; reach > 0; reach /= 2) fold_level(cells, reach);
#endif

  if (me == 0) ((GLOBAL Acc*)out)[group_id()] = cells[0];
}
