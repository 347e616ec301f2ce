// Brings a stretch of the input into local memory with wide loads, whatever its alignment. Teams
// then read their outputs' elements from there, however short those outputs are.
#pragma once
#include "lib/pack.h"
#include "lib/run.h"

//@ let STAGED = GROUP_SIZE * LOADS * VECTOR_WIDTH
// An unused pack follows every eight, so that rows of a power of two start in different banks.
//@ let STAGE_PACKS = GROUP_SIZE * LOADS * 9 / 8 + 6
//@ needs STAGE_PACKS * PACK_BYTES * INPUTS + GROUP_SIZE * (ACC_BYTES + 4) + 1024 <= LOCAL_BYTES | the stage does not fit in local memory

typedef union {
  Pack packs[INPUTS][STAGE_PACKS];
  Element cells[INPUTS][STAGE_PACKS * VECTOR_WIDTH];
  u16 cuts[INPUTS * STAGE_PACKS * PACK_BYTES / 2];  // of segments, from the far end
} Stage;

FUNC u32 padded(u32 cell) { return cell + cell / (8 * VECTOR_WIDTH) * VECTOR_WIDTH; }

// Every item must call this, for at most STAGED elements, and then a barrier. Returns the cell of
// the first.
FUNC u32 fill_stage(LOCAL Stage* stage, Arrays in) {
  const Packed packed = packed_part(in);
  const u32 packs = (u32)packed.count / VECTOR_WIDTH, start = VECTOR_WIDTH - packed.first;
  if (packs > 0) {
    // All of the loads are issued before any is stored. Past the end, they read the last pack.
    Pack loaded[INPUTS][LOADS];
    UNROLL for (u32 k = 0; k < LOADS; ++k) {
      const u32 at = packed.first + min(local_id() + k * GROUP_SIZE, packs - 1) * VECTOR_WIDTH;
      UNROLL for (u32 a = 0; a < INPUTS; ++a) loaded[a][k] = load_pack((a ? in.y : in.x) + at);
    }
    UNROLL for (u32 k = 0; k < LOADS; ++k) {
      const u32 pack = 1 + local_id() + k * GROUP_SIZE;
      UNROLL for (u32 a = 0; a < INPUTS; ++a) {
        if (pack <= packs) stage->packs[a][pack + pack / 8] = loaded[a][k];
      }
    }
  }
  NO_UNROLL for (u32 k = local_id(); k < (u32)(in.n - packed.count); k += GROUP_SIZE) {
    const u32 at = (u32)loose_index(packed, k);
    UNROLL for (u32 a = 0; a < INPUTS; ++a) {
      stage->cells[a][padded(start + at)] = (a ? in.y : in.x)[at];
    }
  }
  return start;
}
