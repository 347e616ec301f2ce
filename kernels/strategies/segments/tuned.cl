// The form of `tuned` for segments on a GPU. A work-group brings one share into local memory.
// Single items fold its short pieces, and leave the longer ones to small teams, which leave the
// longest to the largest teams. Where the average piece is long, the first steps are left out.
//
// Bottleneck: memory; for short segments, items that wait for a neighbour's longer piece.
#include "lib/outputs.h"
#include "tuning/segments.h"

#include "lib/stage.h"
#include "lib/team_fold.h"

//@ let SHARE = STAGED
#include "lib/shares.h"

//@ let SPAN = min(16, PACKS * VECTOR_WIDTH)
//@ needs SHARE < 65536 && OFFSET_LOADS <= 16 && PACKS <= 4 | a work-group would load too much

//@ needs SMALL_TEAM == power_of_two_above(SMALL_TEAM) && SMALL_TEAM <= LARGEST_TEAM | SMALL_TEAM must be a power of two up to 32
//@ needs SHORT_PIECE <= MIDDLING_PIECE | SHORT_PIECE exceeds MIDDLING_PIECE
//@ let BACKLOG = max(GROUP_SIZE, SHARE / SHORT_PIECE)

// Work that is put off until the whole work-group has seen its first work.
typedef struct {
  u32 count;
  u16 items[BACKLOG];
} Backlog;

FUNC void put_off(LOCAL Backlog* backlog, u32 item) {
  const u32 place = atomic_add_32(&backlog->count, 1u);
  if (place < BACKLOG) backlog->items[place] = (u16)item;  // unless the offsets fall
}

// A share has one element fewer for each piece, which leaves room in the stage for where it starts.
#define CUT(stage, piece) (stage)->cuts[sizeof(Stage) / 2 - 1 - (piece)]

// Every item must call this. The first offsets are asked for along with the elements.
FUNC u32 stage_share(LOCAL Stage* stage, Batch all, Share share) {
  u32 start = 0;
  NO_UNROLL for (u32 done = 0; done <= share.pieces; done += OFFSET_LOADS * GROUP_SIZE) {
    Index offsets[OFFSET_LOADS];
    UNROLL for (u32 k = 0; k < OFFSET_LOADS; ++k) {
      offsets[k] = offset_of(all, share, done + k * GROUP_SIZE + local_id());
    }
    if (done == 0) start = fill_stage(stage, piece_between(all, share, 0, share.elements));
    UNROLL for (u32 k = 0; k < OFFSET_LOADS; ++k) {
      const u32 piece = done + k * GROUP_SIZE + local_id();
      if (piece <= share.pieces) CUT(stage, piece) = (u16)within(share, offsets[k]);
    }
  }
  local_barrier();
  return start;
}

// A team's items take turns at spans of a few packs, and pass over the
// cells that are not the piece's. Its first element is in that cell.
FUNC Acc fold_spans(const LOCAL Stage* stage, u32 cell, Arrays piece, u32 team) {
  const i32 count = (i32)piece.n,
            first = (i32)((local_id() & (team - 1)) * SPAN - cell % VECTOR_WIDTH);
  Run run = empty_run();
  NO_UNROLL for (i32 at = first; at < count; at += team * SPAN) {
    const u32 wanted = (~0u << max(-at, 0)) & ~(~0u << min(count - at, SPAN));
    UNROLL for (u32 k = 0; k < SPAN; k += VECTOR_WIDTH) {
      const u32 pack = (cell + at) / VECTOR_WIDTH + k / VECTOR_WIDTH;
      const Pack x = stage->packs[0][pack + pack / 8],
                 y = stage->packs[INPUTS - 1][pack + pack / 8];
      UNROLL for (u32 v = 0; v < VECTOR_WIDTH; ++v) {
        if (wanted & 1u << (k + v)) run = extend(run, x.at[v], y.at[v], at + k + v);
      }
    }
  }
  // Any item may name the first element: it loses to a better one, and wins a tie.
  return close_run(run, piece, IS_POSITION ? 0 : first, count, team * SPAN, SPAN);
}

typedef struct {
  Stage stage;
  Acc cells[FOLD_CELLS];
  Backlog backlogs[2];
} Space;

// Every item must call this. Teams fold the pieces that the step before has put off, or all pieces
// if this is the first step that is taken. They put off those that are longer than `longest`.
FUNC void take_step(LOCAL Space* space, Batch all, Ledger ledger, Share share, u32 start, u32 step,
                    u32 first_step, u32 team, u32 longest) {
  const LOCAL Backlog* listed = &space->backlogs[step == 2];
  const bool takes_all = step == 0 || step == first_step;
  const u32 count = step < first_step ? 0
                    : takes_all       ? share.pieces
                                      : min(listed->count, (u32)BACKLOG);
  NO_UNROLL for (u32 done = 0; done + first_fellow_team(team) < count; done += GROUP_SIZE / team) {
    const u32 entry = done + local_id() / team;
    const u32 k = entry >= count ? share.pieces : takes_all ? entry : listed->items[entry];
    const u32 from = CUT(&space->stage, k), to = CUT(&space->stage, min(k + 1, share.pieces));
    const bool is_long = step < 2 && to > from + longest;
    const Arrays piece = piece_between(all, share, from, is_long ? from : to);
    Acc total = fold_spans(&space->stage, start + from, piece, team);
    if (step > 0) total = team_fold(space->cells, total, team);
    const bool leads = local_id() % team == 0 && entry < count;
    if (leads && is_long) put_off(&space->backlogs[step], k);
    if (leads && !is_long) deliver(all, ledger, share, k, total);
  }
  if (step < 2) local_barrier();
}

//@ pass reduce | shares | GROUP_SIZE
CROWDED_KERNEL(GROUP_SIZE, GROUPS_AT_ONCE) reduce(ARGUMENTS, GIVEN) {
  GROUP_OWNS Space space;
  const Batch all = BATCH;
  const Ledger ledger = ledger_in(scratch, shares);
  const Share share = share_at(all, ledger, group_id());
  if (local_id() == 0) space.backlogs[0].count = space.backlogs[1].count = 0;
  const u32 start = stage_share(&space.stage, all, share);

  const u32 first_step = (share.elements > share.pieces * SHORT_PIECE) +
                         (share.elements > share.pieces * MIDDLING_PIECE);
  take_step(&space, all, ledger, share, start, 0, first_step, 1, SHORT_PIECE);
  take_step(&space, all, ledger, share, start, 1, first_step, SMALL_TEAM, MIDDLING_PIECE);
  take_step(&space, all, ledger, share, start, 2, first_step, LARGEST_TEAM, 0);
}

// An item joins a share's head to the tails before it. Many tails take the whole work-group.
//@ pass conclude | ceil_div(shares, GROUP_SIZE) | GROUP_SIZE
KERNEL(GROUP_SIZE) conclude(ARGUMENTS, GIVEN) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  GROUP_OWNS Backlog backlog;
  const Batch all = BATCH;
  const Ledger ledger = ledger_in(scratch, shares);
  if (local_id() == 0) backlog.count = 0;
  local_barrier();

  const Share own = share_at(all, ledger, smaller(item_id(), shares - 1));
  if (item_id() < shares && own.pieces > 1) {
    const Index origin = origin_of(all, own);
    if (own.number - origin > 32) {
      put_off(&backlog, local_id());
    } else {
      store(all, own.segment,
            combine(fold_tails(ledger, origin, own.number, 1), ledger.heads[own.number]));
    }
  }
  local_barrier();

  for (u32 k = 0; k < backlog.count; ++k) {
    const Share share = share_at(all, ledger, (Index)group_id() * GROUP_SIZE + backlog.items[k]);
    const Acc tails = group_fold(
        cells, fold_tails(ledger, origin_of(all, share) + local_id(), share.number, GROUP_SIZE));
    if (local_id() == 0) store(all, share.segment, combine(tails, ledger.heads[share.number]));
    local_barrier();
  }
}
