// The form of `tuned` for segments on a GPU. A work-group brings one share into local memory. Teams
// that suit its average piece fold the pieces, and leave any much longer ones to the largest teams.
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

// Work that is put off until the whole work-group has seen its first work.
typedef struct {
  u32 count;
  u16 items[GROUP_SIZE > SHARE / LONG_PIECE ? GROUP_SIZE : SHARE / LONG_PIECE];
} Backlog;

FUNC void put_off(LOCAL Backlog* backlog, u32 item) {
  const u32 place = atomic_add_32(&backlog->count, 1u);
  if (place < sizeof backlog->items / 2)
    backlog->items[place] = (u16)item;  // unless the offsets fall
}

// A share has one element fewer for each piece, which leaves room in the stage for where it starts.
#define CUT(stage, piece) (stage)->cuts[sizeof(Stage) / 2 - 1 - (piece)]

// Every item must call this. The first offsets are asked for along with the elements.
FUNC u32 stage_share(LOCAL Stage* stage, Batch all, Share share) {
  u32 start = 0;
  NO_UNROLL for (u32 done = 0; done <= share.pieces; done += OFFSET_LOADS * GROUP_SIZE) {
    Index offsets[OFFSET_LOADS];
    UNROLL for (u32 k = 0; k < OFFSET_LOADS; ++k) {
      offsets[k] = offset_of(all, share, min(done + k * GROUP_SIZE + local_id(), share.pieces));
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

// Every item must call this. A team's items take turns at spans of a few packs, and pass over the
// cells that are not the piece's. Its first element is in that cell.
FUNC Acc fold_piece(const LOCAL Stage* stage, LOCAL Acc* cells, u32 cell, Arrays piece, u32 team) {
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
  return team_fold(cells, close_run(run, piece, IS_POSITION ? 0 : first, count, team * SPAN, SPAN),
                   team);
}

//@ pass reduce | shares | GROUP_SIZE
CROWDED_KERNEL(GROUP_SIZE, GROUPS_AT_ONCE) reduce(ARGUMENTS, GIVEN) {
  GROUP_OWNS Stage stage;
  GROUP_OWNS Acc cells[FOLD_CELLS];
  GROUP_OWNS Backlog backlog;
  const Batch all = BATCH;
  const Ledger ledger = ledger_in(scratch, shares);
  const Share share = share_at(all, ledger, group_id());
  const u32 me = local_id(), average = share.elements / share.pieces;
  if (me == 0) backlog.count = 0;
  const u32 start = stage_share(&stage, all, share);

  u32 team = 1, teams = GROUP_SIZE, mine = me;
  for (; team < LARGEST_TEAM && team * USUAL_RUN < average; team *= 2) {
    teams /= 2;
    mine /= 2;
  }
  const u32 longest = team == LARGEST_TEAM ? SHARE : max((u32)LONG_PIECE, 3 * average);
  NO_UNROLL for (u32 done = 0; done < share.pieces; done += teams) {
    const u32 k = done + mine, from = CUT(&stage, min(k, share.pieces)),
              to = CUT(&stage, min(k + 1, share.pieces));
    const bool is_long = to > from + longest, leads = (me & (team - 1)) == 0 && k < share.pieces;
    const Arrays piece = piece_between(all, share, from, is_long ? from : to);
    const Acc total = fold_piece(&stage, cells, start + from, piece, team);
    if (leads && is_long) put_off(&backlog, k);
    if (leads && !is_long) deliver(all, ledger, share, k, total);
  }
  local_barrier();

  const u32 long_pieces = min(backlog.count, (u32)sizeof backlog.items / 2);
  NO_UNROLL for (u32 done = 0; done < long_pieces; done += GROUP_SIZE / LARGEST_TEAM) {
    const u32 entry = done + me / LARGEST_TEAM;
    const u32 k = entry < long_pieces ? backlog.items[entry] : share.pieces, from = CUT(&stage, k);
    const Arrays piece = piece_between(all, share, from, CUT(&stage, min(k + 1, share.pieces)));
    const Acc total = fold_piece(&stage, cells, start + from, piece, LARGEST_TEAM);
    if (me % LARGEST_TEAM == 0 && k < share.pieces) deliver(all, ledger, share, k, total);
  }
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
