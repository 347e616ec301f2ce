// Long outputs are cut into bands, so that even a few of them keep the whole device busy. Each
// band leaves a partial, and a second launch folds those in a fixed order. The includer sets
// `bands`.
#pragma once
#include "lib/outputs.h"

//@ give bands
//@ scratch bands > 1 ? bands * outputs * ACC_BYTES : 0

FUNC void deliver(Batch all, GLOBAL void* scratch, Index bands, Index k, Index band, Acc total) {
  if (bands == 1) {
    store(all, k, total);
  } else {
    ((GLOBAL Acc*)scratch)[band * all.outputs + k] = total;
  }
}

// Every `step`-th of an output's partials.
FUNC Acc fold_bands(Batch all, const GLOBAL Acc* partials, Index first, Index bands, u32 step) {
  Acc total = identity();
  UNROLL_4 for (Index band = first; band < bands; band += step) {
    total = combine(total, partials[band * all.outputs]);
  }
  return total;
}

// `cells` holds `depth` rows of `strip` accumulators. Leaves each column's total in the first row.
// Every item must call this, after it has written its cells.
FUNC void fold_down(LOCAL Acc* cells, u32 strip, u32 depth) {
  local_barrier();
  for (; depth > 1; depth = (depth + 1) / 2) {
    const u32 reach = (depth + 1) / 2 * strip;
    for (u32 k = local_id(); k + reach < depth * strip; k += GROUP_SIZE) {
      cells[k] = combine(cells[k], cells[k + reach]);
    }
    local_barrier();
  }
}
