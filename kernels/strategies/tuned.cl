// The fastest reduction that we can write for a GPU. Each item keeps several wide loads in flight,
// each work-group folds its items, and the work-groups' partial results are folded in a fixed
// order, so the answer's bits repeat from run to run.
//
// Read vectorized.cl first. tuned_cpu.cl is the form for CPUs. FINISH says how the partials meet:
//   mailbox  one extra work-group waits for them: one launch, one trip through memory
//   ticket   the last work-group to finish folds them: one launch, a fence and an atomic
//   launch   a second kernel folds them, which any device can do
//
// Bottleneck: memory bandwidth; on small inputs, the launch.

#include "lib/reduction.h"
#include "tuning/tuned.h"

#include "lib/tile.h"
#include "lib/running.h"
#include "lib/group_fold.h"

FUNC void add_column(Running* mine, Arrays in, Index first, u32 rows) {
  const Column column = load_column(in, first, rows);
  UNROLL for (u32 row = 0; row < LOADS; ++row) {
    if (row == 0 || row < rows) add_pack(mine, column.x[row], column.y[row], first + row * ROW);
  }
}

// The total of this item's packs, and of its share of the elements that lie in none.
FUNC Acc close_share(Running mine, Arrays in, Packed packed, u32 group, u32 groups) {
  Acc total = total_of(mine);
#if IS_VARIANCE
  if (!is_sound(mine)) {
    total = identity();
    NO_UNROLL for (Index at = first_pack(group); at < packed.count; at = next_pack(at, groups)) {
      const GLOBAL Element* x = in.x + packed.first + at;
      NO_UNROLL for (u32 k = 0; k < VECTOR_WIDTH; ++k) total = combine(total, lift(x[k], x[k], 0));
    }
  }
#endif
  Index loose = (Index)group * GROUP_SIZE + local_id();
  NO_UNROLL for (; loose < in.n - packed.count; loose += (Index)groups * GROUP_SIZE) {
    const Index i = loose_index(packed, loose);
    total = combine(total, lift(in.x[i * in.stride], in.y[i * in.stride], i));
  }
  return total;
}

// This item's share of the input, if its work-group is number `group` of the `groups` that read.
FUNC Acc fold_share(Arrays in, u32 group, u32 groups) {
  const Packed packed = packed_part(in);
  Running mine = nothing_yet();

  // The work-groups take whole tiles in turn. The last tile may be short.
  Index at = first_pack(group);
  NO_UNROLL for (; at + (TILE - ROW) < packed.count; at += (Index)groups * TILE) {
    add_column(&mine, in, packed.first + at, LOADS);
  }
  if (at < packed.count) {
    add_column(&mine, in, packed.first + at, ((u32)(packed.count - at) + ROW - 1) / ROW);
  }

  return close_share(mine, in, packed, group, groups);
}

// A small input needs only one work-group, and so no partials.
//@ pass reduce_alone | 1 | GROUP_SIZE | groups == 1
KERNEL(GROUP_SIZE) reduce_alone(ARGUMENTS) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  const Arrays in = ARRAYS;
  const Acc total = group_fold(cells, fold_share(in, 0, 1));
  if (local_id() == 0) OUTPUTS[0] = finish(total);
}

#if FINISH_MAILBOX
#include "lib/mailbox.h"
#include "lib/stand_in.h"

// Work-group 0 collects what the others post. It reads the input only if one of them is held up.
//@ pass reduce | groups + 1 | GROUP_SIZE | groups > 1
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  GROUP_OWNS u32 missed;
  const Arrays in = ARRAYS;
  const bool collects = group_id() == 0;
  const u32 reader = group_id() - 1, readers = group_count() - 1;
  Acc mine;
  if (collects) {
    if (local_id() == 0) missed = 0;
    local_barrier();
    mine = collect(state, readers, n, &missed);
    local_barrier();
  } else {
    mine = fold_share(in, reader, readers);
  }
  const Acc acc = group_fold(cells, mine);
  if (local_id() == 0 && !collects) post(state, reader, acc);
  if (local_id() == 0 && collects) OUTPUTS[0] = finish(acc);
  if (collects && missed) {
    const Acc total = stand_in_for(readers, in, cells);
    if (local_id() == 0) OUTPUTS[0] = finish(total);
  }
}
#elif FINISH_TICKET
#include "lib/partials.h"
#include "lib/ticket.h"

//@ state 4
//@ pass reduce | groups | GROUP_SIZE | groups > 1
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  GROUP_OWNS u32 verdict;
  const Arrays in = ARRAYS;
  const Acc partial = group_fold(cells, fold_share(in, group_id(), group_count()));
  if (local_id() == 0) ((GLOBAL Acc*)scratch)[group_id()] = partial;

  const bool last = is_last_group((GLOBAL u32*)state, &verdict);
  const Acc total = group_fold(cells, fold_partials(scratch, last ? group_count() : 0));
  if (last && local_id() == 0) OUTPUTS[0] = finish(total);
}
#else
#include "lib/partials.h"

//@ pass reduce | groups | GROUP_SIZE | groups > 1
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  const Arrays in = ARRAYS;
  const Acc partial = group_fold(cells, fold_share(in, group_id(), group_count()));
  if (local_id() == 0) ((GLOBAL Acc*)scratch)[group_id()] = partial;
}

//@ pass conclude | 1 | GROUP_SIZE | groups > 1
KERNEL(GROUP_SIZE) conclude(ARGUMENTS) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  const Acc total = group_fold(cells, fold_partials(scratch, partials));
  if (local_id() == 0) OUTPUTS[0] = finish(total);
}
#endif
