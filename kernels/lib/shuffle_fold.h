// Folds one value an item to one a group: in registers within each warp, then once more across
// the warps. One barrier, where a tree has one a level.
#include "lib/words.h"

//@ let WARPS = GROUP_SIZE / 32
//@ let WARPS_TOP = power_of_two_above(WARPS) / 2
#define FOLD_CELLS WARPS

// Lane 0 gets the total of the first 2 * top lanes.
FUNC Acc warp_fold(Acc mine, u32 top) {
#if HAS_WARP_REDUCE && IS_EXTREME && !IS_64_BIT
  return warp_max(mine);
#else
  UNROLL for (u32 lanes = top; lanes > 0; lanes /= 2) {
    AccWords other = {mine};
    UNROLL for (u32 w = 0; w < ACC_WORDS; ++w) other.words[w] = shuffle_xor(other.words[w], lanes);
    mine = combine(mine, other.acc);
  }
  return mine;
#endif
}

// Every item must call this. Only item 0 gets the group's total.
FUNC Acc group_fold(LOCAL Acc* cells, Acc mine) {
  const u32 me = local_id();
  mine = warp_fold(mine, WARP_SIZE / 2);
#if WARPS > 1
  if (me % WARP_SIZE == 0) cells[me / WARP_SIZE] = mine;
  local_barrier();
  if (me < WARP_SIZE) mine = warp_fold(me < WARPS ? cells[me] : identity(), WARPS_TOP);
#endif
  return mine;
}
