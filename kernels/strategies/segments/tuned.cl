// The form of `tuned` for segments on a GPU. A work-group brings one share into local memory. Teams
// that suit its average piece fold the pieces, and leave any much longer ones to the largest teams.
//
// Bottleneck: memory; for short segments, the wait for their offsets.
#include "lib/outputs.h"

//@ let VECTOR_WIDTH = 16 / ELEMENT_BYTES
//@ param GROUP_SIZE = min(128, MAX_GROUP_SIZE) | 64 128 256 | items in a work-group
//@ param LOADS = 8 / INPUTS | 2 4 8 | loads in flight
//@ param USUAL_RUN = 16 | 8 16 32 | the most elements of an average piece for each item

#include "lib/stage.h"
#include "lib/team_fold.h"

//@ let SHARE = STAGED
#include "lib/shares.h"

//@ let LONGEST_RUN = max(32, 3 * USUAL_RUN)

// Work that is put off until the whole work-group has seen its first work.
typedef struct {
  u32 count;
  u32 items[GROUP_SIZE > SHARE / LONGEST_RUN ? GROUP_SIZE : SHARE / LONGEST_RUN];
} Backlog;

FUNC void put_off(LOCAL Backlog* backlog, u32 item) {
  const u32 place = atomic_add_32(&backlog->count, 1u);
  if (place < sizeof backlog->items / 4) backlog->items[place] = item;  // unless the offsets fall
}

FUNC Acc fold_piece(const LOCAL Stage* stage, LOCAL Acc* cells, const GLOBAL Element* staged,
                    u32 start, Piece piece, u32 team) {
  const u32 cell = start + (u32)(piece.segment.x + piece.first - staged);
  return team_fold(cells, fold_staged(stage, cell, piece.segment, piece.first, piece.count, team),
                   team);
}

//@ pass reduce | shares | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS, GIVEN) {
  GROUP_OWNS Stage stage;
  GROUP_OWNS Acc cells[FOLD_CELLS];
  GROUP_OWNS Backlog backlog;
  const Batch all = BATCH;
  const Ledger ledger = ledger_in(scratch, shares);
  const Share share = share_at(all, ledger, group_id());
  const u32 me = local_id();
  u32 team = 1, teams = GROUP_SIZE, mine = me;
  for (; team < LARGEST_TEAM && team * USUAL_RUN * share.pieces < share.elements; team *= 2) {
    teams /= 2;
    mine /= 2;
  }

  // Each piece's offsets are asked for a round ahead, the first along with the elements.
  Piece next = piece_of(all, share, mine);
  if (me == 0) backlog.count = 0;
  const Arrays stretch = {all.x + share.element, all.y + share.element, share.elements, 1};
  const u32 start = fill_stage(&stage, stretch);

  NO_UNROLL for (u32 done = 0; done < share.pieces; done += teams) {
    Piece piece = next;
    next = piece_of(all, share, done + teams + mine);
    const bool leads = (me & (team - 1)) == 0 && done + mine < share.pieces;
    const bool is_long = team < LARGEST_TEAM && piece.count > team * LONGEST_RUN;
    if (is_long) piece.count = 0;
    const Acc total = fold_piece(&stage, cells, stretch.x, start, piece, team);
    if (leads && is_long) put_off(&backlog, done + mine);
    if (leads && !is_long) deliver(all, ledger, share, done + mine, total);
  }
  local_barrier();

  const u32 long_pieces = min(backlog.count, (u32)sizeof backlog.items / 4);
  NO_UNROLL for (u32 done = 0; done < long_pieces; done += GROUP_SIZE / LARGEST_TEAM) {
    const u32 k = done + me / LARGEST_TEAM, number = k < long_pieces ? backlog.items[k] : SHARE + 1;
    const Acc total =
        fold_piece(&stage, cells, stretch.x, start, piece_of(all, share, number), LARGEST_TEAM);
    if (me % LARGEST_TEAM == 0 && k < long_pieces) deliver(all, ledger, share, number, total);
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
