// Short rows. A work-group brings many whole rows into local memory with wide loads, and then each
// team of a few items folds a row at a time from there.
//
// Bottleneck: memory.
#include "lib/stage.h"
#include "lib/team_fold.h"

//@ let TEAM = power_of_two_above(ceil_div(length * GROUP_SIZE, STAGED))
//@ needs TEAM <= LARGEST_TEAM | the rows are too long to be staged
//@ let TEAMS = max(1, GROUP_SIZE / TEAM)
// A last round is worth its while if half of the teams have a row in it.
//@ let fitting = STAGED / length
//@ let rounded = fitting % TEAMS * 2 >= TEAMS ? fitting : fitting / TEAMS * TEAMS
//@ let staged_rows = min(rounded, TEAMS * max(1, outputs / (TEAMS * UNITS * 4)))
//@ give staged_rows
// The shortest lengths are compiled in, since a loop would cost more than their elements do.
//@ let SHORT_LENGTH = length <= 8 ? length : 0

// This item's share of a row, whose first element is in that cell.
FUNC Acc fold_row(const LOCAL Stage* stage, u32 cell, Arrays row) {
  const u32 lane = local_id() % TEAM;
  Run run = empty_run();
  UNROLL_4 for (u32 i = lane; i < (u32)row.n; i += TEAM) {
    const u32 at = padded(cell + i);
    run = extend(run, stage->cells[0][at], stage->cells[INPUTS - 1][at], i - lane);
  }
  return close_run(run, row, lane, row.n, TEAM, 1);
}

//@ pass reduce | ceil_div(outputs, staged_rows) | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS, GIVEN) {
  GROUP_OWNS Stage stage;
  GROUP_OWNS Acc cells[FOLD_CELLS];
  if (SHORT_LENGTH > 0) length = SHORT_LENGTH;
  const Batch all = BATCH;
  const Index first = group_id() * staged_rows;
  const u32 rows = (u32)smaller(staged_rows, outputs - first);
  Arrays stretch = elements_of(all, first);
  stretch.n = rows * length;
  const u32 start = fill_stage(&stage, stretch);
  local_barrier();

  NO_UNROLL for (u32 done = 0; done + first_fellow_team(TEAM) < rows; done += TEAMS) {
    // A team that has no row left folds the last one again, and stores nothing.
    const u32 wanted = done + local_id() / TEAM, row = min(wanted, rows - 1);
    Acc total = fold_row(&stage, start + row * (u32)length, elements_of(all, first + row));
#if TEAM > 1
    total = team_fold(cells, total, TEAM);
#endif
    if (local_id() % TEAM == 0 && wanted < rows) store(all, first + row, total);
  }
}
