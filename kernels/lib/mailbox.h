// Hands each group's partial to one extra group, with no fence and no atomic. Every 32-bit word
// travels in a 64-bit store that also carries a flag, so the word is there when the flag is: one
// trip through L2, where a fence, a ticket and a read make three.
#include "lib/words.h"

//@ state groups * 2 * MOST_ACC_BYTES

#define DELIVERED ((u64)1 << 32)

FUNC void post(GLOBAL void* state, Acc partial) {
  volatile GLOBAL u64* box = (volatile GLOBAL u64*)state + sweeper_id() * ACC_WORDS;
  const AccWords letter = {partial};
  UNROLL for (u32 w = 0; w < ACC_WORDS; ++w) box[w] = DELIVERED | letter.words[w];
}

// Waits for this item's share of the other groups' partials, and empties their boxes.
FUNC Acc collect(GLOBAL void* state) {
  Acc mine = identity();
  NO_UNROLL for (u32 sender = local_id(); sender < sweeper_count(); sender += GROUP_SIZE) {
    volatile GLOBAL u64* box = (volatile GLOBAL u64*)state + sender * ACC_WORDS;
    AccWords letter;
    for (u64 flags = 0; flags == 0;) {
      flags = DELIVERED;
      UNROLL for (u32 w = 0; w < ACC_WORDS; ++w) {
        const u64 cell = box[w];
        flags &= cell;
        letter.words[w] = (u32)cell;
      }
    }
    UNROLL for (u32 w = 0; w < ACC_WORDS; ++w) box[w] = 0;
    mine = combine(mine, letter.acc);
  }
  return mine;
}
