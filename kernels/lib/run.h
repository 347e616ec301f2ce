// A run is some of one output's elements, which one item takes in rising order, as cheaply as the
// operator allows. Its accumulator is worked out once, at its end.
#pragma once
#include "lib/outputs.h"

#if IS_POSITION
typedef struct {
  Key key;
  u32 distance;  // of the winner from the run's first element
} Run;

FUNC Run empty_run(void) {
  const Run none = {(Key)SIGN_BIT, 0};
  return none;
}

FUNC Run extend(Run run, Element x, Element y, u32 distance) {
  const Key key = merge_equals(key_of(x));
#ifdef LAST_TIE_WINS
  const bool wins = (key > run.key) | ((key == run.key) & last_tie_wins(key));
#else
  const bool wins = key > run.key;
#endif
  const Run longer = {wins ? key : run.key, wins ? distance : run.distance};
  return longer;
}

#else
#include "lib/quick_form.h"

typedef Quick Run;
FUNC Run empty_run(void) { return quick_identity(); }
FUNC Run extend(Run run, Element x, Element y, u32 distance) {
  return quick_combine(run, quick_lift(x, y));
}
#endif

// The run has taken `pack` neighbours at first, first + step, and so on of those from 0 up to
// `end`. It is done again an element at a time if it is not sound.
FUNC Acc close_run(Run run, Arrays in, Index first, Index end, u32 step, u32 pack) {
#if IS_POSITION
  const Acc best = {first < end ? first + run.distance + 1 : 0, run.key};
  return best;
#else
#ifdef QUICK_CAN_FAIL
  if (!is_sound(run)) {
    Acc total = identity();
    NO_UNROLL for (i64 at = (i64)first; at < (i64)end; at += step) {
      NO_UNROLL for (u32 k = 0; k < pack; ++k) {
        if ((Index)(at + k) < end) total = combine(total, fetch(in, at + k));
      }
    }
    return total;
  }
#endif
  return widen(run, first);
#endif
}
