// What one item of a GPU has folded so far, a pack at a time.

#include "lib/pack.h"
#include "lib/quick_form.h"

FUNC Quick fold_pack(Pack x, Pack y) {
  Quick run = quick_lift(x.at[0], y.at[0]);
  UNROLL for (u32 k = 1; k < VECTOR_WIDTH; ++k) {
    run = quick_combine(run, quick_lift(x.at[k], y.at[k]));
  }
  return run;
}

#if IS_POSITION
// The best pack so far is kept, and searched once at the end.
typedef struct {
  Acc best;
  Pack pack;
} Running;

FUNC Running nothing_yet(void) {
  const Running none = {identity()};
  return none;
}

// An item meets its packs in rising order, so a tie needs no look at the places.
FUNC void add_pack(Running* mine, Pack x, Pack y, Index first) {
  const Acc rival = widen(fold_pack(x, y), first);
  const Key to_beat = (Key)mine->best.key;
#ifdef LAST_TIE_WINS
  const bool takes_tie = last_tie_wins(to_beat) | (mine->best.place == 0);
#else
  const bool takes_tie = mine->best.place == 0;
#endif
  if (((Key)rival.key > to_beat) | (((Key)rival.key == to_beat) & takes_tie)) {
    mine->best = rival;
    mine->pack = x;
  }
}

FUNC Acc total_of(Running mine) {
  Acc best = mine.best;
  u32 holder = 0;
  UNROLL for (int k = VECTOR_WIDTH - 1; k >= 0; --k) {
    if (holds_key(mine.pack.at[k], best)) holder = k;
  }
#ifdef LAST_TIE_WINS
  UNROLL for (u32 k = 0; k < VECTOR_WIDTH; ++k) {
    if (last_tie_wins((Key)best.key) & holds_key(mine.pack.at[k], best)) holder = k;
  }
#endif
  if (best.place != 0) best.place += holder;
  return best;
}
#elif IS_VARIANCE || IS_LOGSUMEXP
// These accumulators are dear to join, so all of an item's packs make one run.
typedef Quick Running;

FUNC Running nothing_yet(void) { return quick_identity(); }

FUNC void add_pack(Running* mine, Pack x, Pack y, Index first) {
  UNROLL for (u32 k = 0; k < VECTOR_WIDTH; ++k) {
    *mine = quick_combine(*mine, quick_lift(x.at[k], y.at[k]));
  }
}

FUNC Acc total_of(Running mine) { return widen(mine, 0); }
#else
typedef Acc Running;

FUNC Running nothing_yet(void) { return identity(); }

FUNC void add_pack(Running* mine, Pack x, Pack y, Index first) {
  const Quick run = fold_pack(x, y);
#ifdef QUICK_CAN_FAIL
  if (!is_sound(run)) {
    UNROLL for (u32 k = 0; k < VECTOR_WIDTH; ++k) {
      *mine = combine(*mine, lift(x.at[k], y.at[k], first + k));
    }
    return;
  }
#endif
  *mine = combine(*mine, widen(run, first));
}

FUNC Acc total_of(Running mine) { return mine; }
#endif
