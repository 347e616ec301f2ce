// The kernels of a fast strategy: every item sweeps its share, every group folds its items, and
// FINISH says how the groups' partials meet.
//   mailbox  one extra group waits for them: one launch, one trip through memory
//   ticket   the last group to finish folds them: one launch, a fence and an atomic
//   launch   a second kernel folds them, which any device can do
// Each way folds in a fixed order, so the answer's bits repeat from run to run.
#include "lib/shape.h"

#if HAS_PTX && UNITS > 1
//@ param FINISH = mailbox | mailbox ticket launch | how the groups' partials meet
#elif HAS_DEVICE_FENCE && SHAPE_CHUNKS
//@ param FINISH = ticket | mailbox ticket launch | how the groups' partials meet
#else
//@ param FINISH = launch | mailbox ticket launch | how the groups' partials meet
#endif

#if FINISH_MAILBOX
// Only group 0 waits, so the others run their course on the remaining compute units.
//@ needs HAS_PTX && UNITS > 1 | only NVIDIA GPUs are known to let one group wait for the others
//@ let COLLECTORS = groups > 1
//@ let groups = COLLECTORS ? groups : 1
#define sweeper_id() (COLLECTORS ? group_id() - 1 : 0)
#define sweeper_count() (COLLECTORS ? group_count() - 1 : 1)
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

//@ pass reduce | groups + COLLECTORS | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  const Arrays in = ARRAYS;
#if FINISH_MAILBOX
  const bool collects = COLLECTORS && group_id() == 0;
  const bool has_total = collects || !COLLECTORS;
  const Acc acc = group_fold(cells, collects ? collect(state) : sweep(in));
  if (!has_total && local_id() == 0) post(state, acc);
#else
  bool has_total = group_count() == 1;
  Acc acc = group_fold(cells, sweep(in));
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
