// Hands each work-group's partial to one extra work-group, the collector. A device need not start a
// sender while the collector waits, so the collector closes a box that stays empty for too long.

#include "lib/words.h"

//@ needs HAS_GROUP_WAIT && HAS_ATOMICS_64 | only NVIDIA GPUs are known to let one group wait for the others
//@ state groups * 2 * MOST_ACC_BYTES

#define DELIVERED ((u64)1 << 32)
#define CLOSED ((u64)1)  // in a box's first cell

FUNC volatile GLOBAL u64* box_of(GLOBAL void* state, u32 sender) {
  return (volatile GLOBAL u64*)state + sender * ACC_WORDS;
}

FUNC void empty_box(volatile GLOBAL u64* box) {
  UNROLL for (u32 w = 0; w < ACC_WORDS; ++w) box[w] = 0;
}

// Every 32-bit word travels in a 64-bit cell that also carries a flag, so the word is there when
// the flag is. That needs no fence: one trip through L2, where a ticket makes three.
FUNC void post(GLOBAL void* state, u32 sender, Acc partial) {
  volatile GLOBAL u64* box = box_of(state, sender);
  const AccWords message = {partial};
  UNROLL for (u32 w = 1; w < ACC_WORDS; ++w) box[w] = DELIVERED | message.words[w];
  if (atomic_swap_64(box, DELIVERED | message.words[0]) == CLOSED) empty_box(box);
}

// Returns whether all of the message is there.
FUNC bool look_into(volatile GLOBAL u64* box, AccWords* message) {
  u64 flags = DELIVERED;
  UNROLL for (u32 w = 0; w < ACC_WORDS; ++w) {
    const u64 cell = box[w];
    flags &= cell;
    message->words[w] = (u32)cell;
  }
  return flags != 0;
}

// Waits for this item's share of the partials of n elements. Sets `missed` if it closes a box.
FUNC Acc collect(GLOBAL void* state, u32 senders, Index n, volatile LOCAL u32* missed) {
  // A look takes some 250 ns, so this is 16 ms, and 1 ns more for each element.
  i32 looks_left = 65536 + (i32)smaller(n / 256, 1 << 30);
  Acc mine = identity();
  NO_UNROLL for (u32 sender = local_id(); sender < senders; sender += GROUP_SIZE) {
    volatile GLOBAL u64* box = box_of(state, sender);
    AccWords message;
    bool has_come;
    NO_UNROLL do { has_come = look_into(box, &message); }
    while (!has_come && (--looks_left > 0 || atomic_cas_64(box, (u64)0, CLOSED) != 0))
      ;
    if (has_come) {
      empty_box(box);
      mine = combine(mine, message.acc);
    } else {
      atomic_or_32(missed, 1u);
    }
  }
  return mine;
}
