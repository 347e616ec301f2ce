// How a CPU's cores work on several outputs: a work-group is one item, which takes one contiguous
// chunk of the jobs.
#pragma once
#include "lib/run.h"

//@ let GROUP_SIZE = 1
//@ param VECTOR_WIDTH = 8 | 4 8 16 32 | neighbouring elements that are folded apart
//@ needs VECTOR_WIDTH == power_of_two_above(VECTOR_WIDTH) && VECTOR_WIDTH <= 64 | VECTOR_WIDTH must be a power of two up to 64
//@ param GROUPS_PER_UNIT = 16 | 1 4 16 64 | chunks for each core
// Below some 128 KiB a chunk, waking another core takes longer than the reading.
//@ let chunks = max(1, min(UNITS * GROUPS_PER_UNIT, (n * ELEMENT_BYTES + outputs * 4) / 131072))
#include "lib/lanes.h"

// Where chunk k starts, and so where the one before it ends.
FUNC Index chunk_start(Index jobs, u32 k) { return jobs * k / group_count(); }

FUNC Run extend_at(Run run, Arrays in, Index first, u32 distance) {
  const i64 place = place_of(in, first + distance);
  return extend(run, in.x[place], in.y[place], distance);
}

#if !IS_POSITION
// A power of two of them.
FUNC Run fold_runs(Run* runs, u32 count) {
  UNROLL for (u32 reach = count / 2; reach > 0; reach /= 2) {
    for (u32 k = 0; k < reach; ++k) runs[k] = quick_combine(runs[k], runs[k + reach]);
  }
  return runs[0];
}
#endif

// A few thousand elements at most, as one run. The compiler packs its lanes into vector registers.
FUNC Acc fold_block(Arrays in, Index first, u32 count) {
  Run run = empty_run();
  u32 i = 0;
#if !IS_POSITION
  if (count >= 2 * VECTOR_WIDTH) {
    Lanes lanes;
    for (u32 lane = 0; lane < VECTOR_WIDTH; ++lane) set_lane(&lanes, lane, empty_run());
    for (; i + VECTOR_WIDTH <= count; i += VECTOR_WIDTH) {
      NO_UNROLL VECTORIZE(VECTOR_WIDTH) for (u32 lane = 0; lane < VECTOR_WIDTH; ++lane) {
        set_lane(&lanes, lane, extend_at(lane_of(&lanes, lane), in, first + i, lane));
      }
    }
    Run runs[VECTOR_WIDTH];
    for (u32 lane = 0; lane < VECTOR_WIDTH; ++lane) runs[lane] = lane_of(&lanes, lane);
    run = fold_runs(runs, VECTOR_WIDTH);
  }
#endif
  for (; i < count; ++i) run = extend_at(run, in, first, i);
  return close_run(run, in, first, first + count, 1, 1);
}

#define BLOCK 2048

FUNC Acc fold_stretch(Arrays in, Index first, Index end) {
  Acc total = identity();
  for (; first < end; first += BLOCK) {
    total = combine(total, fold_block(in, first, (u32)smaller(BLOCK, end - first)));
  }
  return total;
}
