// Every item combines its element into a cell in local memory, atomically; then one item of each
// group combines that into the global cell.
//
// Bottleneck: still the cells, but the queue for each is a group long, and local atomics are fast.
// The local cell starts as garbage: it must be set, and a barrier must follow.
#include "lib/group_size.h"
#include "lib/reduction.h"
#include "lib/global_cell.h"

#if IS_POSITION
// Two rounds: the largest key, then the item that wins the tie among those that hold it.
FUNC void combine_group(LOCAL Acc* cell, GLOBAL Acc* total, Acc mine, Arrays in) {
  LOCAL Key* top_key = (LOCAL Key*)&cell->key;
  LOCAL i32* top_rank = (LOCAL i32*)&cell->place;
  i32 rank = GROUP_SIZE - local_id();
#ifdef LAST_TIE_WINS
  if (last_tie_wins((Key)mine.key)) rank = 1 + local_id();
#endif
  atomic_max_word(top_key, (Key)mine.key);
  local_barrier();
  const bool holds_it = mine.place != 0 && mine.key == *top_key;
  if (holds_it) atomic_max_32(top_rank, rank);
  local_barrier();
  if (holds_it && rank == *top_rank) combine_global(total, mine, in);
}
#else
#define SPACE LOCAL
#define add_in_space add_local
#define combine_in_space combine_local
#include "lib/atomic_combine.h"

FUNC void combine_group(LOCAL Acc* cell, GLOBAL Acc* total, Acc mine, Arrays in) {
  combine_local(cell, mine, in);
  local_barrier();
  if (local_id() == 0) combine_global(total, *cell, in);
}
#endif

//@ pass reduce | max(1, ceil_div(n, GROUP_SIZE)) | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS) {
  GROUP_OWNS Acc cell;
  const Arrays in = ARRAYS;
  if (local_id() == 0) cell = identity();
  local_barrier();
  combine_group(&cell, (GLOBAL Acc*)out, fetch(in, item_id()), in);
}
