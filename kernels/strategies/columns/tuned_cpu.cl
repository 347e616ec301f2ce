// The form of `tuned` for columns on a CPU's driver. An item keeps a run for each column of a strip
// in the first-level cache, and goes down a band of the rows, four at a time. A narrow matrix is
// one strip, and `depth` of its rows are read as one.
//
// Bottleneck: memory.
#define LANES SLOTS
#include "lib/serial.h"

//@ let SLOTS = 16384 / power_of_two_above(ACC_BYTES)
//@ let strips = ceil_div(width, SLOTS)
//@ let strip = ceil_div(width, strips)
//@ let depth = strips > 1 ? 1 : max(1, min(SLOTS / 4 / width, length / 64))
//@ let band_length = depth * 512
//@ let bands = ceil_div(length, band_length)
//@ give strips strip depth band_length
#include "lib/bands.h"

// `in` starts at the band's first row. Slot k takes x[k] of each step.
FUNC void add_band(Lanes* runs, Arrays in, u32 rows, u32 columns, u32 depth) {
  const u32 slots = depth * columns;
  for (u32 k = 0; k < slots; ++k) set_lane(runs, k, empty_run());
  u32 row = 0;
  for (; row + 4 * depth <= rows; row += 4 * depth) {
    VECTORIZE(VECTOR_WIDTH) for (u32 k = 0; k < slots; ++k) {
      Run run = lane_of(runs, k);
      UNROLL for (u32 step = 0; step < 4; ++step) {
        const Index at = (row + step * depth) * in.stride + k;
        run = extend(run, in.x[at], in.y[at], row + step * depth);
      }
      set_lane(runs, k, run);
    }
  }
  for (; row < rows; row += depth) {
    const Index at = row * in.stride;
    for (u32 k = 0; k < min(depth, rows - row) * columns; ++k) {
      set_lane(runs, k, extend(lane_of(runs, k), in.x[at + k], in.y[at + k], row));
    }
  }
}

//@ pass reduce | chunks | 1
KERNEL(1) reduce(ARGUMENTS, GIVEN) {
  const Batch all = BATCH;
  Lanes runs;
  const Index jobs = outputs / width * bands * strips, end = chunk_start(jobs, group_id() + 1);
  for (Index job = chunk_start(jobs, group_id()); job < end; ++job) {
    const Index left = job % strips * strip, band = job / strips % bands, top = band * band_length;
    const Index first = job / strips / bands * width + left;
    const u32 columns = (u32)smaller(strip, width - smaller(left, width));
    const u32 rows = (u32)smaller(band_length, length - top);
    const Arrays corner = elements_of(all, first);
    const Arrays in = {corner.x + top * width, corner.y + top * width, rows, width};
    add_band(&runs, in, rows, columns, (u32)depth);

    for (u32 k = 0; k < columns; ++k) {
      const Arrays column = {corner.x + k, corner.y + k, length, width};
      Acc total = close_run(lane_of(&runs, k), column, top, top + rows, (u32)depth, 1);
      for (u32 d = 1; d < depth; ++d) {
        total = combine(total, close_run(lane_of(&runs, d * columns + k), column, top + d,
                                         top + rows, (u32)depth, 1));
      }
      deliver(all, scratch, bands, first + k, band, total);
    }
  }
}

#include "lib/conclude_bands.h"
