// The form of `tuned` for columns on a GPU. A work-group reads a strip of neighbouring columns,
// `depth` rows at a step, down one band of the rows. Each item has a slot for every element of its
// wide load, and keeps a run in each. The slots of a column are then folded in local memory.
//
// A narrow matrix is one strip, and its `depth` rows lie end to end. A load may then reach from one
// row into the next, so that any width is read with wide loads.
//
// Bottleneck: memory.
#include "lib/run.h"
#include "tuning/columns.h"

#include "lib/bands.h"
#include "lib/pack.h"

//@ give strip depth band_length

// Several steps down. All of the loads are issued before any is used.
FUNC void add_steps(Run* runs, Arrays in, u32 row, u32 depth, u32 steps) {
  Pack x[LOADS], y[LOADS];
  UNROLL for (u32 k = 0; k < LOADS; ++k) {
    const Index at = (row + (k < steps ? k * depth : 0)) * in.stride;
    x[k] = load_pack(in.x + at);
    y[k] = INPUTS == 2 ? load_pack(in.y + at) : x[k];
  }
  UNROLL for (u32 k = 0; k < LOADS; ++k) {
    if (k > 0 && k >= steps) break;
    UNROLL for (u32 v = 0; v < VECTOR_WIDTH; ++v) {
      runs[v] = extend(runs[v], x[k].at[v], y[k].at[v], row + k * depth);
    }
  }
}

// Fills this item's cells from `rows` rows of the strip, from `top` on. `column` has its first
// slot.
FUNC void fold_slots(LOCAL Acc* cells, Arrays column, Index top, u32 rows, u32 strip, u32 depth) {
  const u32 slot = local_id() * VECTOR_WIDTH;
  const Index first = top + slot / strip;
  const Arrays in = {column.x + first * column.stride, column.y + first * column.stride, rows,
                     column.stride};
  Run runs[VECTOR_WIDTH];
  UNROLL for (u32 v = 0; v < VECTOR_WIDTH; ++v) runs[v] = empty_run();

  const u32 steps = rows / depth;
  u32 step = 0;
  NO_UNROLL for (; step + LOADS <= steps; step += LOADS) {
    add_steps(runs, in, step * depth, depth, LOADS);
  }
  if (step < steps) add_steps(runs, in, step * depth, depth, steps - step);

  UNROLL for (u32 v = 0; v < VECTOR_WIDTH; ++v) {
    // The rows that fill no step.
    const Index at = steps * depth * in.stride + v;
    if (slot + v < (rows - steps * depth) * strip) {
      runs[v] = extend(runs[v], in.x[at], in.y[at], steps * depth);
    }
    const u32 wraps = LOADS_CROSS_ROWS ? (slot % strip + v) / strip : 0;
    const Arrays own = {column.x + v - wraps * strip, column.y + v - wraps * strip, column.n,
                        column.stride};
    cells[slot + v] = close_run(runs[v], own, first + wraps, top + rows, depth, 1);
  }
}

//@ pass reduce | ceil_div(outputs, strip) * bands | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS, GIVEN) {
  GROUP_OWNS Acc cells[SLOTS];
  const Batch all = BATCH;
  const u32 strips = group_count() / (u32)bands, band = group_id() / strips;
  const Index left = group_id() % strips * strip, top = band * band_length;
  const u32 columns = (u32)smaller(strip, outputs - left);

  const u32 slot = local_id() * VECTOR_WIDTH, column = slot % (u32)strip;
  if (slot < depth * strip && column < columns) {
    fold_slots(cells, elements_of(all, left + column), top, (u32)smaller(band_length, length - top),
               (u32)strip, (u32)depth);
  } else {
    UNROLL for (u32 v = 0; v < VECTOR_WIDTH; ++v) cells[slot + v] = identity();
  }
  fold_down(cells, (u32)strip, (u32)depth);
  for (u32 k = local_id(); k < columns; k += GROUP_SIZE) {
    deliver(all, scratch, bands, left + k, band, cells[k]);
  }
}

#include "lib/conclude_bands.h"
