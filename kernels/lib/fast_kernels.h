// The kernels of a fast strategy: every item sweeps its share, every group folds its items, and
// FINISH says how the groups' partials meet.
//   mailbox  the last group waits for them: one launch, one trip through memory
//   ticket   the last group to finish folds them: one launch, a fence and an atomic
//   launch   a second kernel folds them, which any device can do
// Each way folds in a fixed order, so the answer's bits repeat from run to run.
#if HAS_PTX
//@ param FINISH = mailbox | mailbox ticket launch | how the groups' partials meet
#elif HAS_DEVICE_FENCE && SHAPE_CHUNKS
//@ param FINISH = ticket | mailbox ticket launch | how the groups' partials meet
#else
//@ param FINISH = launch | mailbox ticket launch | how the groups' partials meet
#endif

#include "lib/sweep.h"

#if HAS_PTX && GROUP_SIZE % 32 == 0
#include "lib/shuffle_fold.h"
#else
#include "lib/tree_fold.h"
#endif

#if FINISH_MAILBOX
#include "lib/mailbox.h"
#else
#include "lib/partials.h"
#endif
#if FINISH_TICKET
#include "lib/ticket.h"
//@ state 4
#endif

//@ pass reduce | groups | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  const Arrays in = ARRAYS;
  Acc acc = sweep(in);

#if FINISH_MAILBOX
  const bool has_total = group_id() == group_count() - 1;
  if (has_total) acc = collect(state, acc);
  acc = group_fold(cells, acc);
  if (!has_total && local_id() == 0) post(state, acc);
#else
  bool has_total = group_count() == 1;
  acc = group_fold(cells, acc);
  if (local_id() == 0) ((GLOBAL Acc*)scratch)[group_id()] = acc;
#if FINISH_TICKET
  GROUP_OWNS u32 verdict;
  has_total = is_last_group((GLOBAL u32*)state, &verdict);
  acc = group_fold(cells, fold_partials(scratch, has_total ? group_count() : 0));
#endif
#endif

  if (has_total && local_id() == 0) *(GLOBAL Answer*)out = settle(acc, in);
}

#if FINISH_LAUNCH
//@ pass conclude | groups > 1 | GROUP_SIZE
KERNEL(GROUP_SIZE) conclude(ARGUMENTS) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  const Arrays in = ARRAYS;
  const Acc total = group_fold(cells, fold_partials(scratch, partials));
  if (local_id() == 0) *(GLOBAL Answer*)out = settle(total, in);
}
#endif
