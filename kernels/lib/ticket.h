// Tells a work-group whether it is the last to finish, and so may read what all the others wrote.

//@ needs HAS_DEVICE_FENCE | the device has no fence that orders memory between groups

// One item of each work-group calls this, after the work-group's last write. The counter ends at
// zero again.
FUNC bool draws_last_ticket(volatile GLOBAL u32* tickets) {
  device_fence();  // this work-group's writes come before its ticket
  if (device_add_32(tickets, 1u) != group_count() - 1) return false;
  device_swap_32(tickets, 0u);
  device_fence();  // and its reads after the ticket
  return true;
}

// Every item must call this, after its last write.
FUNC bool is_last_group(volatile GLOBAL u32* tickets, LOCAL u32* verdict) {
  global_barrier();
  if (local_id() == 0) *verdict = draws_last_ticket(tickets);
  global_barrier();
  return *verdict != 0;
}
