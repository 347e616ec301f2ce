// Works out again, with no rounding on the way, each output that the quick path left in doubt. Each
// item adds its elements to cells of its own in local memory. A short output takes one item, and a
// longer one a work-group. While few are in doubt, several work-groups help with each, and add
// their cells to a total in `state`.
#include "lib/exact/local_cells.h"

//@ needs length < 281474976710656 | an output has 2^48 elements or more

//@ let REDO_SIZE = GROUP_SIZE == 1 ? 1 : fitting_items
//@ let redo_groups = max(1, min(UNITS * 16, ceil_div(n, REDO_SIZE * 64)))
//@ let doubts_offset = ceil_div(scratch, 8)
//@ let doubts_capacity = min(outputs, max(1048576, n / 128))
//@ give redo_groups doubts_offset doubts_capacity
//@ scratch 8 * (doubts_offset + doubts_capacity)
//@ state 8 + 8 * CELLS * (redo_groups / 2)

// If the list ran over, every output is an entry, and its answer tells whether it is in doubt.
FUNC Index count_entries(Batch all) {
  return *all.doubts.count > all.doubts.capacity ? all.outputs : *all.doubts.count;
}

FUNC Index output_of(Batch all, Index entries, Index entry) {
  return entries > all.doubts.capacity ? entry : all.doubts.list[entry];
}

FUNC bool is_in_doubt(Batch all, Index k) { return bits_of(all.out[k]) == IN_DOUBT; }

// The work-groups for each entry.
FUNC Index count_helpers(Batch all, Index entries, Index groups) {
  const Index helpers = smaller(groups / entries, all.length / (REDO_SIZE * 16));
  return helpers > 1 ? helpers : 1;
}

// Sets the cells from every `step`-th element, from `first` on.
FUNC void fill_cells(Digits cells, Arrays in, Index first, Index step) {
  for (u32 k = 0; k < CELLS; ++k) cells[k] = 0;
  for (Index done = 1; first < in.n; first += 4 * step, ++done) {
    Element x[4], y[4];
    UNROLL for (u32 k = 0; k < 4; ++k) {
      const i64 place = place_of(in, smaller(first + k * step, in.n - 1));
      x[k] = in.x[place];
      y[k] = in.y[place];
    }
    UNROLL for (u32 k = 0; k < 4; ++k) {
      if (first + k * step < in.n) add_to_cells(cells, x[k], y[k]);
    }
    if (done % (1 << 20) == 0) make_room(cells);
  }
}

// Every item must call this. Leaves the sum of all items' cells in those of the first.
FUNC void merge_cells(LOCAL i64* cells) {
  global_barrier();  // all have seen the output in doubt, before one replaces it
  for (u32 k = local_id(); k < CELLS; k += REDO_SIZE) {
    i64 sum = 0;
    for (u32 item = 0; item < REDO_SIZE; ++item) sum += cells[item * PITCH + k];
    cells[k] = sum;
  }
  local_barrier();
}

//@ pass redo | redo_groups | REDO_SIZE
KERNEL(REDO_SIZE) redo(ARGUMENTS, GIVEN) {
  GROUP_OWNS i64 cells[REDO_SIZE * PITCH];
  const Batch all = BATCH;
  const Index entries = count_entries(all), items = redo_groups * REDO_SIZE;
  const u32 me = local_id();
  const Digits mine = cells + me * PITCH;

  // The more entries there are, the longer an output can be that one item takes.
  const Index longest_alone = 32 + smaller(entries * 2048 / items, 2048);
  for (Index entry = (Index)group_id() * REDO_SIZE + me; entry < entries; entry += items) {
    const Index k = output_of(all, entries, entry);
    const Arrays in = elements_of(all, k);
    if (in.n > longest_alone || !is_in_doubt(all, k)) continue;
    fill_cells(mine, in, 0, 1);
    all.out[k] = answer_of(mine);
  }

  const Index helpers = entries == 0 ? 0 : count_helpers(all, entries, redo_groups);
  const Index jobs = length > longest_alone ? entries * helpers : 0;
  for (Index job = group_id(); job < jobs; job += redo_groups) {
    const Index entry = job % entries, k = output_of(all, entries, entry);
    Arrays in = elements_of(all, k);
    const bool is_due = in.n > longest_alone && is_in_doubt(all, k);
    if (!is_due) in.n = 0;
    fill_cells(mine, in, job / entries * REDO_SIZE + me, helpers * REDO_SIZE);
    merge_cells(cells);
    if (is_due && helpers == 1 && me == 0) all.out[k] = answer_of(cells);
    for (u32 cell = me; helpers > 1 && cell < CELLS; cell += REDO_SIZE) {
      add_cell_to_total((GLOBAL i64*)state + 1 + entry * CELLS, cell, cells[cell]);
    }
    global_barrier();
  }
}

// Rounds the totals, and leaves `state` at zero for the next call.
//@ pass conclude_redo | 1 | REDO_SIZE
KERNEL(REDO_SIZE) conclude_redo(ARGUMENTS, GIVEN) {
  GROUP_OWNS i64 cells[REDO_SIZE * PITCH];
  const Batch all = BATCH;
  const Index entries = count_entries(all);
  const Digits mine = cells + local_id() * PITCH;
  const Index totals = entries > 0 && count_helpers(all, entries, redo_groups) > 1 ? entries : 0;
  for (Index entry = local_id(); entry < totals; entry += REDO_SIZE) {
    const Index k = output_of(all, entries, entry);
    GLOBAL i64* total = (GLOBAL i64*)state + 1 + entry * CELLS;
    for (u32 cell = 0; cell < CELLS; ++cell) mine[cell] = total[cell];
    for (u32 cell = 0; cell < CELLS; ++cell) total[cell] = 0;
    if (is_in_doubt(all, k)) all.out[k] = answer_of(mine);
  }
  global_barrier();
  if (local_id() == 0) *all.doubts.count = 0;
}
