// What every reduction relies on. The host supplies GROUP_SIZE and ROUNDS.
#include "checks/spellings.h"

KERNEL(GROUP_SIZE) counter(GLOBAL u32* count, GLOBAL u32* tickets) {
  tickets[item_id()] = atomic_inc_32(count);
}

// In each round an item mixes in the value of another, mostly from the far end of the group. Both
// barriers matter: one before the read, and one before the next round's write.
#define EXCHANGE(slots, wait)                                                       \
  u32 value = values[item_id()];                                                    \
  for (u32 round = 0; round < ROUNDS; ++round) {                                    \
    slots[local_id()] = value;                                                      \
    wait;                                                                           \
    value = 30 * value + slots[(GROUP_SIZE - 1 - local_id() + round) % GROUP_SIZE]; \
    wait;                                                                           \
  }                                                                                 \
  values[item_id()] = value

KERNEL(GROUP_SIZE) exchange_in_local(GLOBAL u32* values) {
  GROUP_OWNS u32 slots[GROUP_SIZE];
  EXCHANGE(slots, local_barrier());
}

KERNEL(GROUP_SIZE) exchange_in_global(GLOBAL u32* values, GLOBAL u32* all_slots) {
  GLOBAL u32* slots = all_slots + group_id() * GROUP_SIZE;
  EXCHANGE(slots, global_barrier());
}

// A whole reduction in small: a total for each group, then one for all.
KERNEL(GROUP_SIZE) sum_of_squares(GLOBAL u32* total, const GLOBAL u32* x, u32 n) {
  GROUP_OWNS u32 subtotal;
  if (local_id() == 0) subtotal = 0;
  local_barrier();
  if (item_id() < n) atomic_add_32(&subtotal, x[item_id()] * x[item_id()]);
  local_barrier();
  if (local_id() == 0) atomic_add_32(total, subtotal);
}

// A device may flush a subnormal that it reads, or one that it would produce.
KERNEL(1) subnormals(GLOBAL f32* x) {
  x[0] = x[0] + x[0];
  x[1] = x[1] * 0.5f;
}

// A recurrence that no compiler can shorten.
KERNEL(1) long_loop(GLOBAL u32* out, u32 turns) {
  u32 state = 0;
  for (u32 turn = 0; turn < turns; ++turn) state = (state ^ state >> 7) * 2654435761u + 1;
  *out = state;
}
