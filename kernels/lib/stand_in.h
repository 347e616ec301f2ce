// What the collector of strategies/tuned.cl does when it has closed a box: all the senders' work,
// in their order, so that the answer keeps its bits.

// As fold_share(), but a load at a time, so that the kernel needs no more registers for it.
FUNC Acc fold_share_slowly(Arrays in, u32 group, u32 groups) {
  const Packed packed = packed_part(in);
  Running mine = nothing_yet();
  NO_UNROLL for (Index at = first_pack(group); at < packed.count; at = next_pack(at, groups)) {
    const Index first = packed.first + at;
    const Pack x = load_pack(in.x + first);
    add_pack(&mine, x, INPUTS == 2 ? load_pack(in.y + first) : x, first);
  }
  return close_share(mine, in, packed, group, groups);
}

// Every item must call this. Only item 0 gets the total.
FUNC Acc stand_in_for(u32 senders, Arrays in, LOCAL Acc* cells) {
  Acc mine = identity();
  NO_UNROLL for (u32 sender = 0; sender < senders; ++sender) {
    local_barrier();
    const Acc partial = group_fold(cells, fold_share_slowly(in, sender, senders));
    if (local_id() == 0) cells[0] = partial;
    local_barrier();
    if (local_id() == sender % GROUP_SIZE) mine = combine(mine, cells[0]);
  }
  local_barrier();
  return group_fold(cells, mine);
}
