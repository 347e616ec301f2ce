// The form of `tuned` for segments on a CPU's driver. Each item folds the pieces of one share in
// turn.
//
// Bottleneck: memory; for short segments, guessing where each one ends.
#include "lib/serial.h"

//@ let SHARE = 131072
#include "lib/shares.h"

//@ pass reduce | shares | 1
KERNEL(1) reduce(ARGUMENTS, GIVEN) {
  const Batch all = BATCH;
  const Ledger ledger = ledger_in(scratch, shares);
  const Share share = share_at(all, ledger, group_id());
  for (u32 k = 0; k < share.pieces; ++k) {
    const Arrays piece = piece_between(all, share, within(share, offset_of(all, share, k)),
                                       within(share, offset_of(all, share, k + 1)));
    deliver(all, ledger, share, k, fold_stretch(piece, 0, piece.n));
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
