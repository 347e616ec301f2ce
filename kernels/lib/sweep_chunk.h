// A CPU's sweep: a run is a block of thousands of elements.
#include "lib/lanes.h"

typedef Acc Running;

FUNC void absorb(Running* acc, Element x, Element y, Index i) {
  *acc = combine(*acc, lift(x, y, i));
}

FUNC Quick fold_block(const GLOBAL Element* x, const GLOBAL Element* y, Index length) {
  Quick run = quick_identity();
#ifdef QUICK_IS_A_PAIR
  Quick lanes[VECTOR_WIDTH];
  for (u32 lane = 0; lane < VECTOR_WIDTH; ++lane) lanes[lane] = quick_identity();
  FOR_EACH_LANE_IN_BLOCK(length) {
    Quick mine = lanes[lane];
    FOR_EACH_STREAM mine = quick_combine(mine, quick_lift(x[at], y[at]));
    lanes[lane] = mine;
  }
  for (u32 lane = 0; lane < VECTOR_WIDTH; ++lane) run = quick_combine(run, lanes[lane]);
#else
  Quick lanes[LANES];
  FOR_EACH_LANE lanes[lane] = quick_identity();
  FOR_EACH_IN_BLOCK(length) lanes[lane] = quick_combine(lanes[lane], quick_lift(x[at], y[at]));
  FOR_EACH_LANE run = quick_combine(run, lanes[lane]);
#endif
  return run;
}

FUNC bool absorb_block(Running* acc, const GLOBAL Element* x, const GLOBAL Element* y, Index length,
                       Index first) {
  const Quick run = fold_block(x, y, length);
  if (!is_sound(run)) return false;
  *acc = combine(*acc, widen(run, first));
  return true;
}

#include "lib/walk_chunk.h"

FUNC Acc sweep(Arrays in) {
  Acc acc = identity();
  walk(&acc, in);
  return acc;
}

FUNC Answer settle(Acc total, Arrays in) {
#if IS_POSITION
  // The total knows the winning key, but only where its block starts. Look for it in that block.
  if (total.place == 0 || in.stride != 1) return finish(total);
  const GLOBAL Element* block = in.x + total.place - 1;
  const u32 length = (u32)smaller(BLOCK, in.n - total.place + 1);
  const bool last = last_tie_wins((Key)total.key);
  u32 best = 0;
  for (u32 k = 0; k < length; ++k) {
    const bool holds_it = merge_equals(key_of(block[k])) == (Key)total.key;
    const u32 rank = !holds_it ? 0 : last ? k : length - 1 - k;
    best = rank > best ? rank : best;
  }
  total.place += last ? best : length - 1 - best;
#endif
  return finish(total);
}
