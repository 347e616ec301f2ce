// Longer rows. A team reads one row straight from memory, each item with several wide loads in
// flight. The longest rows are cut into bands, and a whole work-group takes each band.
//
// Bottleneck: memory.
#include "lib/pack.h"
#include "lib/run.h"
#include "lib/team_fold.h"

//@ needs TEAM == power_of_two_above(TEAM) && (TEAM <= LARGEST_TEAM || TEAM == GROUP_SIZE) | TEAM must be a power of two up to 32, or GROUP_SIZE
// A team reads this many elements with one load for each item.
//@ let SWEEP = TEAM * VECTOR_WIDTH
//@ let bands = max(1, (length + usual_band / 2) / usual_band)
//@ let band_length = ceil_div(length, bands * SWEEP) * SWEEP
//@ let bands = ceil_div(length, band_length)
//@ give band_length
#include "lib/bands.h"

// All of the loads are issued before any is used. One that is not wanted reads the first again:
// compilers put a conditional load after the first use.
FUNC Run add_packs(Run run, Arrays in, u32 first, u32 distance, u32 packs) {
  Pack x[LOADS], y[LOADS];
  UNROLL for (u32 k = 0; k < LOADS; ++k) {
    const u32 at = k < packs ? k * SWEEP : 0;
    x[k] = load_pack(in.x + first + distance + at);
    y[k] = INPUTS == 2 ? load_pack(in.y + first + distance + at) : x[k];
  }
  UNROLL for (u32 k = 0; k < LOADS; ++k) {
    if (k > 0 && k >= packs) break;
    UNROLL for (u32 v = 0; v < VECTOR_WIDTH; ++v) {
      run = extend(run, x[k].at[v], y[k].at[v], distance + k * SWEEP + v);
    }
  }
  return run;
}

// This item's share of `count` elements of a row, from `start` on.
FUNC Acc fold_band(Arrays row, Index start, u32 count) {
  const Arrays band = {row.x + start, row.y + start, count, 1};
  const Packed packed = packed_part(band);
  const u32 lane = local_id() % TEAM;
  const u32 first = packed.first + lane * VECTOR_WIDTH, end = packed.first + (u32)packed.count;

  Run run = empty_run();
  u32 distance = 0;
  NO_UNROLL for (; first + distance + (LOADS - 1) * SWEEP < end; distance += LOADS * SWEEP) {
    run = add_packs(run, band, first, distance, LOADS);
  }
  if (first + distance < end) {
    run = add_packs(run, band, first, distance, (end - first - distance + SWEEP - 1) / SWEEP);
  }
  Acc total = close_run(run, row, start + first, start + end, SWEEP, VECTOR_WIDTH);

  NO_UNROLL for (u32 loose = lane; loose < count - (u32)packed.count; loose += TEAM) {
    total = combine(total, fetch(row, start + loose_index(packed, loose)));
  }
  return total;
}

//@ pass reduce | ceil_div(outputs * bands * TEAM, GROUP_SIZE) | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS, GIVEN) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  const Batch all = BATCH;
  const Index job = item_id() / TEAM, k = bands == 1 ? job : job / bands, band = job - k * bands;
  const Index start = band * band_length;
  const u32 count = k < outputs ? (u32)smaller(band_length, length - start) : 0;

  const Acc total = team_fold(cells, fold_band(elements_of(all, k), start, count), TEAM);
  if (local_id() % TEAM == 0 && k < outputs) deliver(all, scratch, bands, k, band, total);
}

#include "lib/conclude_bands.h"
