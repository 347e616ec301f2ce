// Hands each work-group's partial to one extra work-group.

#include "lib/words.h"

// Only work-group 0 waits, so the others run their course on the remaining compute units.
//@ needs HAS_GROUP_WAIT && UNITS > 1 | only NVIDIA GPUs are known to let one group wait for the others
//@ state groups * 2 * MOST_ACC_BYTES

#define DELIVERED ((u64)1 << 32)

// Every 32-bit word travels in a 64-bit store that also carries a flag, so the word is there when
// the flag is. That needs no fence and no atomic: one trip through L2, where a ticket makes three.
FUNC void post(GLOBAL void* state, u32 sender, Acc partial) {
  volatile GLOBAL u64* box = (volatile GLOBAL u64*)state + sender * ACC_WORDS;
  const AccWords message = {partial};
  UNROLL for (u32 w = 0; w < ACC_WORDS; ++w) box[w] = DELIVERED | message.words[w];
}

// Waits for this item's share of the other groups' partials, and empties their boxes.
FUNC Acc collect(GLOBAL void* state, u32 senders) {
  Acc mine = identity();
  NO_UNROLL for (u32 sender = local_id(); sender < senders; sender += GROUP_SIZE) {
    volatile GLOBAL u64* box = (volatile GLOBAL u64*)state + sender * ACC_WORDS;
    AccWords message;
    for (u64 flags = 0; flags == 0;) {
      flags = DELIVERED;
      UNROLL for (u32 w = 0; w < ACC_WORDS; ++w) {
        const u64 cell = box[w];
        flags &= cell;
        message.words[w] = (u32)cell;
      }
    }
    UNROLL for (u32 w = 0; w < ACC_WORDS; ++w) box[w] = 0;
    mine = combine(mine, message.acc);
  }
  return mine;
}
