// Folds one value an item to one a work-group. With shuffles, that is in registers within each warp
// and then once more across the warps: one barrier, where a tree has one a level.
#pragma once

#if !HAS_SHUFFLES || GROUP_SIZE % 32 != 0
//@ note fold | tree
#include "lib/tree_fold.h"
#else
//@ note fold | shuffles
#include "lib/words.h"

//@ let WARPS = GROUP_SIZE / 32
//@ let WARPS_TOP = power_of_two_above(WARPS) / 2
#define FOLD_CELLS WARPS

#if HAS_WARP_REDUCE && (IS_EXTREME || IS_POSITION)
FUNC u64 warp_max_64(u64 mine) {
  u32 high = (u32)(mine >> 32);
  WARP_REDUCE("max.u32", high);
  u32 low = high == (u32)(mine >> 32) ? (u32)mine : 0;
  WARP_REDUCE("max.u32", low);
  return (u64)high << 32 | low;
}

FUNC Key warp_max(Key key) {
#if IS_64_BIT
  return (Key)(warp_max_64((u64)key ^ SIGN_BIT) ^ SIGN_BIT);
#else
  WARP_REDUCE("max.s32", key);
  return key;
#endif
}
#endif

// The value of the lane whose number differs from this one's in these bits.
FUNC Acc shuffled(Acc mine, u32 lanes) {
  AccWords other = {mine};
  UNROLL for (u32 w = 0; w < ACC_WORDS; ++w) other.words[w] = shuffle_xor(other.words[w], lanes);
  return other.acc;
}

// Lane 0 gets the total of the first 2 * top lanes. The others must hold the identity.
FUNC Acc warp_fold(Acc mine, u32 top) {
#if HAS_WARP_REDUCE && IS_EXTREME
  return warp_max(mine);
#elif HAS_WARP_REDUCE && IS_POSITION
  // The largest key, then the place that wins the tie. precedence() is its own inverse.
  Acc best = {0, warp_max((Key)mine.key)};
  best.place = warp_max_64((Key)mine.key == (Key)best.key ? precedence(mine) : 0);
  best.place = precedence(best);
  return best;
#elif HAS_WARP_REDUCE && IS_ADDITIVE && IS_INTEGER && !IS_64_BIT
  WARP_REDUCE("add.u32", mine);
  return mine;
#else
  UNROLL for (u32 lanes = top; lanes > 0; lanes /= 2) mine = combine(mine, shuffled(mine, lanes));
  return mine;
#endif
}

// Where the warps' totals are single words, one item loads and folds them sooner than shuffles do.
FUNC Acc fold_cells(const LOCAL Acc* cells) {
  Acc level[WARPS];
  UNROLL for (u32 k = 0; k < WARPS; ++k) level[k] = cells[k];
  UNROLL for (u32 step = 1; step < WARPS; step *= 2) {
    UNROLL for (u32 k = 0; k < WARPS; ++k) {
      if (k % (2 * step) == 0 && k + step < WARPS) level[k] = combine(level[k], level[k + step]);
    }
  }
  return level[0];
}

// Every item must call this. Only item 0 gets the group's total.
FUNC Acc group_fold(LOCAL Acc* cells, Acc mine) {
  const u32 me = local_id();
  mine = warp_fold(mine, WARP_SIZE / 2);
#if WARPS > 1
  if (me % WARP_SIZE == 0) cells[me / WARP_SIZE] = mine;
  local_barrier();
#if ACC_IS_ONE_WORD
  if (me == 0) mine = fold_cells(cells);
#else
  if (me < WARP_SIZE) mine = warp_fold(me < WARPS ? cells[me] : identity(), WARPS_TOP);
#endif
#endif
  return mine;
}
#endif
