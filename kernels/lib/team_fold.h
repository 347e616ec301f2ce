// A team is a power of two of neighbouring items that share an output: at most 32, or a whole
// work-group.
#pragma once
//@ needs GROUP_SIZE == power_of_two_above(GROUP_SIZE) | GROUP_SIZE must be a power of two
//@ let LARGEST_TEAM = min(32, GROUP_SIZE)

#include "lib/group_fold.h"

// The first of the teams that must fold when this item's does: its warp's, or its work-group's.
FUNC u32 first_fellow_team(u32 team) {
  return HAS_SHUFFLES && GROUP_SIZE >= 32 ? local_id() / 32 * 32 / team : 0;
}

// Every item of those teams must call this. Only each team's first item gets its total.
FUNC Acc team_fold(LOCAL Acc* cells, Acc mine, u32 team) {
#if HAS_SHUFFLES && GROUP_SIZE >= 32
  if (team > WARP_SIZE) return group_fold(cells, mine);
  for (u32 lanes = team / 2; lanes > 0; lanes /= 2) mine = combine(mine, shuffled(mine, lanes));
  return mine;
#else
  const u32 me = local_id();
  cells[me] = mine;
  local_barrier();
  for (u32 reach = team / 2; reach > 0; reach /= 2) {
    if ((me & (team - 1)) < reach) cells[me] = combine(cells[me], cells[me + reach]);
    local_barrier();
  }
  return cells[me];
#endif
}
