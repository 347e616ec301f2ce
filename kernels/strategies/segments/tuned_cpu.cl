// The form of `tuned` for segments on a CPU's driver. Each item folds the pieces of one share in
// turn.
//
// Bottleneck: memory; for short segments, the work on each offset.
#include "lib/serial.h"

//@ let SHARE = 131072
#include "lib/shares.h"

#define FEW 16

FUNC Acc fold_piece(Arrays piece) {
#ifndef OWN_ACCUMULATOR
#if IS_ADDITIVE || IS_EXTREME || IS_BITWISE
  // Where a short piece ends cannot be guessed, so it is read through a mask, with no branch.
  if (piece.n <= FEW) {
    Run lanes[FEW];
    NO_UNROLL VECTORIZE(FEW) for (u32 lane = 0; lane < FEW; ++lane) {
      lanes[lane] = lane < (u32)piece.n ? quick_lift(piece.x[lane], piece.y[lane]) : empty_run();
    }
    return widen(fold_runs(lanes, FEW), 0);
  }
#endif
#endif
  return fold_stretch(piece, 0, piece.n);
}

//@ pass reduce | shares | 1
KERNEL(1) reduce(ARGUMENTS, GIVEN) {
  const Batch all = BATCH;
  const Ledger ledger = ledger_in(scratch, shares);
  const Share share = share_at(all, ledger, group_id());
  u32 from = within(share, offset_of(all, share, 0));
  for (u32 k = 0; k < share.pieces; ++k) {
    const u32 to = within(share, offset_of(all, share, k + 1));
    deliver(all, ledger, share, k, fold_piece(piece_between(all, share, from, to)));
    from = to;
  }
}

//@ pass conclude | shares | 1
KERNEL(1) conclude(ARGUMENTS, GIVEN) {
  const Batch all = BATCH;
  const Ledger ledger = ledger_in(scratch, shares);
  const Share share = share_at(all, ledger, group_id());
  if (share.pieces == 1) return;
  const Acc tails = fold_tails(ledger, origin_of(all, share), share.number, 1);
  store(all, share.segment, combine(tails, ledger.heads[share.number]));
}
