// The textbook first stage: enough groups to fill the device, each item stepping through the input
// by the size of the grid.

//@ param GROUPS_PER_UNIT = 8 | 2 4 8 16 32 | work-groups for each compute unit
// No item takes more than 4096 elements, which bounds its rounding error and its running time.
//@ let filling = min(UNITS * GROUPS_PER_UNIT, ceil_div(n, GROUP_SIZE))
//@ let groups = max(1, max(filling, ceil_div(n, GROUP_SIZE * 4096)))

FUNC Acc fold_grid_stride(Arrays in) {
  Acc mine = identity();
  const Index items = (Index)group_count() * GROUP_SIZE;
  for (Index i = item_id(); i < in.n; i += items) mine = combine(mine, fetch(in, i));
  return mine;
}
