// Tells a group whether it is the last to finish, and so may read what all the others wrote.

//@ needs HAS_DEVICE_FENCE | the device has no fence that orders memory between groups

// Every item must call this, after its last write. The counter ends at zero again.
FUNC bool is_last_group(volatile GLOBAL u32* tickets, LOCAL u32* verdict) {
  global_barrier();
  if (local_id() == 0) {
    device_fence();  // this group's writes come before its ticket
    *verdict = atomic_add_32(tickets, 1u) == group_count() - 1;
    if (*verdict) {
      atomic_swap_32(tickets, 0u);
      device_fence();  // and its reads after the ticket
    }
  }
  global_barrier();
  return *verdict != 0;
}
