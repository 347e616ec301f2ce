// two_pass.cl with two changes. Each item reads 16 bytes with one instruction, and a work-group
// folds its items by shuffles, where the device has them, and not through a tree.
//
// Bottleneck: memory's latency, since an item has one load in flight; on small inputs, the second
// launch. tuned.cl mends both.

#include "lib/group_size.h"
#include "lib/reduction.h"

//@ param VECTOR_WIDTH = 16 / ELEMENT_BYTES | 1 2 4 8 | elements in one load
//@ param GROUPS_PER_UNIT = 8 | 2 4 8 16 32 | work-groups for each compute unit

// No item takes more than 4096 elements, which bounds its rounding error and its running time.
//@ let filling = min(UNITS * GROUPS_PER_UNIT, ceil_div(n, GROUP_SIZE * VECTOR_WIDTH))
//@ let groups = max(1, max(filling, ceil_div(n, GROUP_SIZE * 4096)))

#include "lib/group_fold.h"
#include "lib/pack.h"
#include "lib/partials.h"

// Each item steps through the packs by the size of the grid, and then through the loose elements.
FUNC Acc fold_packs(Arrays in) {
  const Packed packed = packed_part(in);
  const Index items = (Index)group_count() * GROUP_SIZE;
  Acc mine = identity();
  for (Index at = item_id() * VECTOR_WIDTH; at < packed.count; at += items * VECTOR_WIDTH) {
    const Index first = packed.first + at;
    const Pack x = load_pack(in.x + first);
#if INPUTS == 2
    const Pack y = load_pack(in.y + first);
#else
    const Pack y = x;
#endif
    UNROLL for (u32 k = 0; k < VECTOR_WIDTH; ++k) {
      mine = combine(mine, lift(x.at[k], y.at[k], first + k));
    }
  }
  for (Index k = item_id(); k < in.n - packed.count; k += items) {
    mine = combine(mine, fetch(in, loose_index(packed, k)));
  }
  return mine;
}

//@ pass reduce | groups | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  const Arrays in = ARRAYS;
  const Acc partial = group_fold(cells, fold_packs(in));
  if (local_id() == 0) ((GLOBAL Acc*)scratch)[group_id()] = partial;
}

//@ pass conclude | 1 | GROUP_SIZE
KERNEL(GROUP_SIZE) conclude(ARGUMENTS) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  const Acc total = group_fold(cells, fold_partials(scratch, partials));
  if (local_id() == 0) OUTPUTS[0] = finish(total);
}
