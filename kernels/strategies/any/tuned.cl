// The form of `tuned` for any strides and several axes, on a GPU. A team takes one band of one
// output, an element at a time. Where neighbouring outputs lie nearer to each other than an
// output's elements do, a team is one item, so that neighbouring items still read side by side.
//
// Bottleneck: narrow loads, and working out where each element is.
#include "lib/group_size.h"
#include "lib/run.h"

#include "lib/team_fold.h"

//@ let TEAM = ELEMENTS_ARE_NEARER ? min(LARGEST_TEAM, power_of_two_above(ceil_div(length, 16))) : 1
// A band is much larger than its partial, which bounds the workspace.
//@ let band_length = max(256 * TEAM, 32 * ACC_BYTES / ELEMENT_BYTES)
//@ let bands = max(1, ceil_div(length, band_length))
//@ give band_length
#include "lib/bands.h"

//@ pass reduce | ceil_div(outputs * bands * TEAM, GROUP_SIZE) | GROUP_SIZE
KERNEL(GROUP_SIZE) reduce(ARGUMENTS, GIVEN) {
  GROUP_OWNS Acc cells[FOLD_CELLS];
  const Batch all = BATCH;
  const Index job = item_id() / TEAM, k = job % outputs, band = job / outputs;
  const Arrays in = elements_of(all, k);
  const Index first = band * band_length + local_id() % TEAM;
  const Index end = smaller((band + 1) * band_length, length);

  Run run = empty_run();
  UNROLL_4 for (Index i = first; i < end; i += TEAM) {
    run = extend(run, in.x[place_of(in, i)], in.y[place_of(in, i)], (u32)(i - first));
  }
  const Acc total = team_fold(cells, close_run(run, in, first, end, TEAM, 1), TEAM);
  if (local_id() % TEAM == 0 && band < bands) deliver(all, scratch, bands, k, band, total);
}

#include "lib/conclude_bands.h"
