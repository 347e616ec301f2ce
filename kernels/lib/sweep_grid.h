// A GPU's sweep: a run is one pack.
#include "lib/pack.h"

typedef struct {
  Acc acc;
#if IS_POSITION
  Acc leader;  // the best pack so far, which is kept, and searched once at the end
  Pack pack;
#endif
} Running;

FUNC void absorb(Running* running, Element x, Element y, Index i) {
  running->acc = combine(running->acc, lift(x, y, i));
}

FUNC void absorb_pack(Running* running, Pack x, Pack y, Index first) {
  Quick run = quick_lift(x.at[0], y.at[0]);
  UNROLL for (u32 k = 1; k < VECTOR_WIDTH; ++k) {
    run = quick_combine(run, quick_lift(x.at[k], y.at[k]));
  }
#if IS_POSITION
  // An item meets its packs in rising order, so a tie needs no look at the places.
  const Acc rival = widen(run, first);
  const Key to_beat = (Key)running->leader.key;
  const bool takes_tie = last_tie_wins(to_beat) | (running->leader.place == 0);
  if (((Key)rival.key > to_beat) | (((Key)rival.key == to_beat) & takes_tie)) {
    running->leader = rival;
    running->pack = x;
  }
#else
  if (is_sound(run)) {
    running->acc = combine(running->acc, widen(run, first));
  } else {
    UNROLL for (u32 k = 0; k < VECTOR_WIDTH; ++k) absorb(running, x.at[k], y.at[k], first + k);
  }
#endif
}

#include "lib/walk_grid.h"

FUNC Acc sweep(Arrays in) {
#if IS_POSITION
  Running running = {identity(), identity()};
  walk(&running, in);
  Acc leader = running.leader;
  const bool last = last_tie_wins((Key)leader.key);
  u32 first_holder = 0, last_holder = 0;
  UNROLL for (u32 k = 0, back = VECTOR_WIDTH - 1; k < VECTOR_WIDTH; ++k, --back) {
    if (merge_equals(key_of(running.pack.at[k])) == (Key)leader.key) last_holder = k;
    if (merge_equals(key_of(running.pack.at[back])) == (Key)leader.key) first_holder = back;
  }
  if (leader.place != 0) leader.place += last ? last_holder : first_holder;
  return combine(running.acc, leader);
#else
  Running running = {identity()};
  walk(&running, in);
  return running.acc;
#endif
}

FUNC Answer settle(Acc total, Arrays in) { return finish(total); }
