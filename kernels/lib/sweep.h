// Folds this item's share of the input at the speed of memory. Runs of neighbouring elements go
// through the operator's quick form, which leaves out whatever can be done once a run.

#ifndef HAS_QUICK_FORM
typedef Acc Quick;
FUNC Quick quick_identity(void) { return identity(); }
FUNC Quick quick_lift(Element x, Element y) { return lift(x, y, 0); }
FUNC Quick quick_combine(Quick a, Quick b) { return combine(a, b); }
FUNC bool is_sound(Quick q) { return true; }
FUNC Acc widen(Quick q, Index first) { return q; }
#endif

typedef Acc Running;

FUNC void absorb(Running* acc, Element x, Element y, Index i) {
  *acc = combine(*acc, lift(x, y, i));
}

#if SHAPE_CHUNKS
#define LONGEST_RUN BLOCK
#include "lib/lanes.h"

FUNC bool absorb_block(Running* acc, const GLOBAL Element* x, const GLOBAL Element* y, Index length,
                       Index first) {
  Quick lanes[LANES];
  FOR_EACH_LANE lanes[lane] = quick_identity();
  FOR_EACH_IN_BLOCK(length) lanes[lane] = quick_combine(lanes[lane], quick_lift(x[at], y[at]));
  Quick run = quick_identity();
  FOR_EACH_LANE run = quick_combine(run, lanes[lane]);
  if (!is_sound(run)) return false;
  *acc = combine(*acc, widen(run, first));
  return true;
}

#include "lib/walk_chunk.h"
#else
#define LONGEST_RUN VECTOR_WIDTH
#include "lib/pack.h"

FUNC void absorb_pack(Running* acc, Pack x, Pack y, Index first) {
  Quick run = quick_lift(x.at[0], y.at[0]);
  UNROLL for (u32 k = 1; k < VECTOR_WIDTH; ++k) {
    run = quick_combine(run, quick_lift(x.at[k], y.at[k]));
  }
  if (is_sound(run)) {
    *acc = combine(*acc, widen(run, first));
  } else {
    UNROLL for (u32 k = 0; k < VECTOR_WIDTH; ++k) absorb(acc, x.at[k], y.at[k], first + k);
  }
}

#include "lib/walk_grid.h"
#endif

FUNC Acc sweep(Arrays in) {
  Acc acc = identity();
  walk(&acc, in);
  return acc;
}

// The answer, from the total of every item's sweep.
FUNC Answer settle(Acc total, Arrays in) {
#if IS_POSITION
  // The total knows the winning key, but only where its run starts. Look for it in that run.
  if (total.place == 0 || in.stride != 1) return finish(total);
  const Arrays run = {in.x + total.place - 1, in.y + total.place - 1, in.n - total.place + 1, 1};
  const u32 length = SHAPE_GRID ? LONGEST_RUN : (u32)smaller(LONGEST_RUN, run.n);
  const bool last = last_tie_wins((Key)total.key);
  u32 best = 0;
  for (u32 k = 0; k < length; ++k) {
    const u32 rank = fetch(run, k).key != total.key ? 0 : last ? k : length - 1 - k;
    best = rank > best ? rank : best;
  }
  total.place += last ? best : length - 1 - best;
#endif
  return finish(total);
}
