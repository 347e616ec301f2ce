// Shares out segments evenly, whatever their lengths (a merge path). Going through the input takes
// one step for each element, and one for each end of a segment. A share is SHARE of those steps.
//
// A share holds a piece of each segment that it meets. The first piece may have begun earlier, and
// the last goes on: they leave partials, its head and its tail, for a later launch to join.
#pragma once
#include "lib/outputs.h"

//@ let shares = ceil_div(n + outputs, SHARE)
//@ give shares
//@ scratch (shares + 1) * (8 + 2 * ACC_BYTES)

#define LARGEST_OFFSET (~(Index)0 >> (64 - 8 * sizeof(OFFSET) + ((OFFSET)-1 < 0)))

typedef struct {
  GLOBAL Index* ended;  // how many segments end before each share, and then before the end
  GLOBAL Acc* heads;
  GLOBAL Acc* tails;
} Ledger;

FUNC Ledger ledger_in(GLOBAL void* scratch, Index shares) {
  GLOBAL Index* ended = (GLOBAL Index*)scratch;
  GLOBAL Acc* heads = (GLOBAL Acc*)(ended + shares + 1);
  const Ledger ledger = {ended, heads, heads + shares};
  return ledger;
}

FUNC Index steps_before(Batch all, Index share) {
  return smaller(share * SHARE, all.length + all.outputs);
}

//@ pass locate | ceil_div(shares + 1, GROUP_SIZE) | GROUP_SIZE
KERNEL(GROUP_SIZE) locate(ARGUMENTS, GIVEN) {
  const Batch all = BATCH;
  if (item_id() > shares) return;
  const Index steps = steps_before(all, item_id());
  Index least = steps - smaller(steps, n), most = smaller(steps, outputs);
  while (least < most) {
    // Each round waits for memory, so it asks three questions at once.
    const Index quarter = (most - least + 3) / 4;
    Index passed = 0;
    UNROLL for (u32 k = 1; k < 4; ++k) {
      const Index probe = smaller(least + k * quarter, most);
      passed += cut(all, probe) + probe <= steps;
    }
    least = smaller(least + passed * quarter, most);
    if (passed < 3) most = smaller(least + quarter - 1, most);
  }
  ledger_in(scratch, shares).ended[item_id()] = least;
}

typedef struct {
  Index number;
  Index segment;  // of its first piece
  Index element;  // its first
  u32 pieces;
  u32 elements;
} Share;

FUNC Share share_at(Batch all, Ledger ledger, Index number) {
  const Index segment = ledger.ended[number], ends = ledger.ended[number + 1] - segment;
  const Index before = steps_before(all, number), steps = steps_before(all, number + 1) - before;
  const bool is_sound = ends <= steps;  // as it is unless the offsets fall
  const Share share = {number, segment, before - segment, is_sound ? (u32)ends + 1 : 1,
                       is_sound ? (u32)(steps - ends) : 0};
  return share;
}

// The offset at which a piece's segment starts. The last share's last piece has no segment.
FUNC OFFSET offset_of(Batch all, Share share, u32 piece) {
  const u32 segments = (u32)smaller(share.pieces, all.outputs - share.segment);
  return (all.offsets + share.segment)[min(piece, segments)];
}

// The same, counted from the share's first element, and kept within the share.
FUNC u32 within(Share share, OFFSET offset) {
  const OFFSET first = (OFFSET)smaller(share.element, LARGEST_OFFSET);
  return (u32)min(max(offset, first) - first, (OFFSET)share.elements);
}

FUNC Arrays piece_between(Batch all, Share share, u32 from, u32 to) {
  const Index first = share.element + from;
  const Arrays piece = {all.x + first, all.y + first, from < to ? to - from : 0, 1};
  return piece;
}

FUNC void deliver(Batch all, Ledger ledger, Share share, u32 piece, Acc total) {
#if IS_POSITION
  if (piece == 0 && total.place != 0) {
    total.place += share.element - smaller(cut(all, share.segment), share.element);
  }
#endif
  if (piece + 1 == share.pieces) {
    ledger.tails[share.number] = total;
  } else if (piece == 0) {
    ledger.heads[share.number] = total;
  } else {
    store(all, share.segment + piece, total);
  }
}

// The share in which the first segment of this one starts.
FUNC Index origin_of(Batch all, Share share) {
  return smaller((cut(all, share.segment) + share.segment) / SHARE, share.number);
}

// Every `step`-th of the tails from `first` up to `end`.
FUNC Acc fold_tails(Ledger ledger, Index first, Index end, u32 step) {
  Acc total = identity();
  UNROLL_16 for (Index k = first; k < end; k += step) total = combine(total, ledger.tails[k]);
  return total;
}
