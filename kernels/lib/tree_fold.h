// Folds one value an item to one a group, through a tree in local memory.
#pragma once

//@ let TREE_TOP = power_of_two_above(GROUP_SIZE) / 2
#define FOLD_CELLS GROUP_SIZE

// One level: the lower `reach` cells take in the upper ones.
FUNC void fold_level(LOCAL Acc* cells, u32 reach) {
  const u32 me = local_id();
  if (me < reach && me + reach < GROUP_SIZE) cells[me] = combine(cells[me], cells[me + reach]);
  local_barrier();
}

// Every item must call this. Only item 0 gets the group's total.
FUNC Acc group_fold(LOCAL Acc* cells, Acc mine) {
  cells[local_id()] = mine;
  local_barrier();
  for (u32 reach = TREE_TOP; reach > 0; reach /= 2) fold_level(cells, reach);
  return cells[local_id()];
}
