// The form of `tuned` for columns on a GPU. A work-group reads a strip of neighbouring columns,
// `depth` rows at a step, down one band of the rows. Each item has a slot for every element of its
// wide load, and keeps a run in each. The slots of a column are then folded in local memory.
//
// A load may reach from one row into the next, so that any width is read with wide loads. A narrow
// matrix is one strip, whose `depth` rows lie end to end. A wide one of an odd width is seen as
// wider still, with PHASES rows in one, and each phase of a band leaves partials of its own.
//
// Bottleneck: memory.
#include "lib/run.h"
#include "tuning/columns.h"

#include "lib/bands.h"
#include "lib/pack.h"

//@ give strip depth band_length

// Several steps down. All of the loads are issued before any is used.
FUNC void add_steps(Run* runs, Arrays in, u32 row, u32 step, u32 steps) {
  Pack x[LOADS], y[LOADS];
  UNROLL for (u32 k = 0; k < LOADS; ++k) {
    const Index at = (row + (k < steps ? k * step : 0)) * in.stride;
    x[k] = load_pack(in.x + at);
    y[k] = INPUTS == 2 ? load_pack(in.y + at) : x[k];
  }
  UNROLL for (u32 k = 0; k < LOADS; ++k) {
    UNROLL for (u32 v = 0; v < VECTOR_WIDTH; ++v) {
      // Compilers would move a narrow load behind a branch, and then wait for each in turn.
      const Run longer = extend(runs[v], x[k].at[v], y[k].at[v], row + k * step);
      runs[v] = k == 0 || k < steps ? longer : runs[v];
    }
  }
}

// Fills this item's cells from the rows `top` up to `bottom`. Its first slot takes every `step`-th
// row of a column, from `row` below the top. Only `before_end` of its slots lie in the same row.
FUNC void fold_slots(LOCAL Acc* cells, Arrays column, Index top, Index bottom, u32 row, u32 step,
                     Index before_end) {
  const Index first = top + row, start = first * column.stride;
  const Arrays in = {column.x + start, column.y + start, column.n, column.stride};
  Run runs[VECTOR_WIDTH];
  UNROLL for (u32 v = 0; v < VECTOR_WIDTH; ++v) runs[v] = empty_run();

  const u32 steps = (u32)(bottom - top) / step;
  u32 done = 0;
  NO_UNROLL for (; done + LOADS <= steps; done += LOADS)
      add_steps(runs, in, done * step, step, LOADS);
  if (done < steps) add_steps(runs, in, done * step, step, steps - done);

  UNROLL for (u32 v = 0; v < VECTOR_WIDTH; ++v) {
    const u32 wraps =
        LOADS_CROSS_ROWS && v >= before_end ? 1 + (v - (u32)before_end) / (u32)in.stride : 0;
    if (first + wraps + steps * step < bottom) {  // the rows that fill no step
      const Index at = steps * step * in.stride + v;
      runs[v] = extend(runs[v], in.x[at], in.y[at], steps * step);
    }
    const i64 aside = (i64)(v - wraps * in.stride);
    const Arrays own = {column.x + aside, column.y + aside, column.n, column.stride};
    cells[v] = close_run(runs[v], own, first + wraps, bottom, step, 1);
  }
}

//@ pass reduce | ceil_div(outputs * PHASES, strip) * (bands / PHASES) | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS, GIVEN) {
  GROUP_OWNS Acc cells[SLOTS];
  const Batch all = BATCH;
  const u32 strips = group_count() / ((u32)bands / PHASES), band = group_id() / strips;
  const Index left = group_id() % strips * strip, top = band * band_length;
  const u32 columns = (u32)smaller(strip, outputs * PHASES - left);

  const u32 slot = local_id() * VECTOR_WIDTH, across = slot % (u32)strip, down = slot / (u32)strip;
  if (down < depth && across < columns) {
    const u32 phase = PHASES > 1 ? (left + across) / width : 0;
    const Index k = left + across - phase * width;
    fold_slots(cells + slot, elements_of(all, k), top, smaller(top + band_length, length),
               down * PHASES + phase, (u32)depth * PHASES, width - k);
  } else {
    UNROLL for (u32 v = 0; v < VECTOR_WIDTH; ++v) cells[slot + v] = identity();
  }
  fold_down(cells, (u32)strip, (u32)depth);
  for (u32 k = local_id(); k < columns; k += GROUP_SIZE) {
    const u32 phase = PHASES > 1 ? (left + k) / width : 0;
    deliver(all, scratch, bands, left + k - phase * width, band * PHASES + phase, cells[k]);
  }
}

#include "lib/conclude_bands.h"
