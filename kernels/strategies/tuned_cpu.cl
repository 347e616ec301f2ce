// The fastest reduction that we can write for a CPU's driver. Each item reads one contiguous chunk
// as several streams, in vector registers and with no barrier. The chunks' partial results are
// folded in a fixed order, so the answer's bits repeat from run to run.
//
// tuned.cl is the form for GPUs, and says what FINISH means.
//
// Bottleneck: memory bandwidth; on small inputs, the launch.

// One item adds up millions of elements, which is too many for an f32 total.
#if HAS_F64 && !IS_INTEGER
#define WIDE_TOTAL
#endif

#include "lib/reduction.h"
#include "tuning/tuned_cpu.h"

#include "lib/chunk.h"
#include "lib/quick_form.h"

typedef Quick Run;
#include "lib/lanes.h"

FUNC Run fold_lanes(const Lanes* lanes) {
  Run run = lane_of(lanes, 0);
  NO_UNROLL for (u32 lane = 1; lane < LANES; ++lane) run = quick_combine(run, lane_of(lanes, lane));
  return run;
}

// Each stream's part of a block is one run.
FUNC Acc add_block(Acc total, Arrays in, Block block) {
  Lanes lanes[LOADS];
  for (u32 k = 0; k < LOADS; ++k) FOR_EACH_LANE set_lane(&lanes[k], lane, quick_identity());
  FOR_EACH_LANE_IN(block) FOR_EACH_STREAM_IN(block) {
    const Run one = quick_lift(in.x[at], in.y[at]);
    set_lane(&lanes[k], lane, quick_combine(lane_of(&lanes[k], lane), one));
  }
  NO_UNROLL for (u32 k = 0; k < LOADS; ++k) {
    const Index first = block.first + k * block.apart;
    const Run run = fold_lanes(&lanes[k]);
#ifdef QUICK_CAN_FAIL
    if (!is_sound(run)) {
      for (Index i = first; i < first + block.length; ++i) {
        total = combine(total, lift(in.x[i], in.y[i], i));
      }
      continue;
    }
#endif
    total = combine(total, widen(run, first));
  }
  return total;
}

// This item's chunk: block by block, and then whatever the streams leave.
FUNC Acc fold_chunk(Arrays in) {
  Acc total = identity();
  const Index start = chunk_start(in, group_id()), end = chunk_start(in, group_id() + 1);
  Block block = streams_of(in, start, end);
  while (next_block(&block)) total = add_block(total, in, block);
  for (Index i = start + LOADS * block.apart; i < end; ++i) {
    total = combine(total, lift(in.x[i * in.stride], in.y[i * in.stride], i));
  }
  return total;
}

#if IS_POSITION
// The total knows the winning key, but only where its block starts. Look for it in that block.
FUNC Answer answer_of(Acc total, Arrays in) {
  if (total.place == 0 || in.stride != 1) return finish(total);
  const GLOBAL Element* block = in.x + total.place - 1;
  const u32 length = (u32)smaller(BLOCK, in.n - total.place + 1);
  u32 holder = length;
  VECTORIZE(16)
  for (u32 k = 0; k < length; ++k) holder = min(holder, holds_key(block[k], total) ? k : length);
#ifdef LAST_TIE_WINS
  if (last_tie_wins((Key)total.key)) {
    VECTORIZE(16)
    for (u32 k = 0; k < length; ++k) holder = max(holder, holds_key(block[k], total) ? k : 0);
  }
#endif
  total.place += holder;
  return finish(total);
}
#else
FUNC Answer answer_of(Acc total, Arrays in) { return finish(total); }
#endif

#include "lib/partials.h"

#if FINISH_LAUNCH
//@ pass reduce | groups | 1
KERNEL(1) reduce(ARGUMENTS) {
  const Arrays in = ARRAYS;
  const Acc partial = fold_chunk(in);
  ((GLOBAL Acc*)scratch)[group_id()] = partial;
  if (group_count() == 1) OUTPUTS[0] = answer_of(partial, in);
}

//@ pass conclude | 1 | 1 | groups > 1
KERNEL(1) conclude(ARGUMENTS) {
  const Arrays in = ARRAYS;
  OUTPUTS[0] = answer_of(fold_partials(scratch, partials), in);
}
#else
// A chunk is its own work-group, so the last to finish can collect, and none need wait for mail.
//@ needs HAS_GROUP_WAIT || !FINISH_MAILBOX | only NVIDIA GPUs are known to let one group wait for the others
#include "lib/ticket.h"

//@ state 4
//@ pass reduce | groups | 1
KERNEL(1) reduce(ARGUMENTS) {
  const Arrays in = ARRAYS;
  ((GLOBAL Acc*)scratch)[group_id()] = fold_chunk(in);
  if (draws_last_ticket((GLOBAL u32*)state)) {
    OUTPUTS[0] = answer_of(fold_partials(scratch, group_count()), in);
  }
}
#endif
