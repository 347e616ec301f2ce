// How a GPU's work-groups share out the packs: they take tiles in turn.
#pragma once

#include "lib/pack.h"

//@ needs VECTOR_WIDTH * LOADS <= 64 | VECTOR_WIDTH times LOADS is at most 64

// A bound on one item's elements bounds its rounding error, and its loop: Mesa's llvmpipe ends
// loops silently after 65,535 iterations. Larger inputs get further full waves of work-groups.
//@ let wave = UNITS * GROUPS_PER_UNIT
//@ let filling = max(1, min(wave, ceil_div(n, GROUP_SIZE * VECTOR_WIDTH * LOADS)))
//@ let needed = ceil_div(n, GROUP_SIZE * MOST_ELEMENTS)
//@ let groups = needed <= wave ? max(filling, needed) : wave * ceil_div(needed, wave)

// A row has one pack for each item of a work-group, and a tile has LOADS rows.
#define ROW (GROUP_SIZE * VECTOR_WIDTH)
#define TILE (ROW * LOADS)

// Where this item's packs start, if its work-group is number `group` of the `groups` that read.
FUNC Index first_pack(u32 group) { return (Index)group * TILE + local_id() * VECTOR_WIDTH; }
FUNC Index next_pack(Index at, u32 groups) {
  return at + ROW + ((at + ROW) % TILE < ROW ? (Index)(groups - 1) * TILE : 0);
}

// One item's part of a tile.
typedef struct {
  Pack x[LOADS];
  Pack y[LOADS];
} Column;

// All of the loads are issued before any is used, so that memory's latency is paid once. A row that
// is not there reads the first again: compilers put a conditional load after the first use.
FUNC Column load_column(Arrays in, Index first, u32 rows) {
  Column column;
  UNROLL for (u32 row = 0; row < LOADS; ++row) {
    const u32 down = row < rows ? row * ROW : 0;
    column.x[row] = load_pack(in.x + first + down);
#if INPUTS == 2
    column.y[row] = load_pack(in.y + first + down);
#else
    column.y[row] = column.x[row];
#endif
  }
  return column;
}
