// The second launch of lib/bands.h. A work-group takes a few neighbouring outputs.
#if GROUP_SIZE == 1
//@ pass conclude | min(outputs, UNITS * 8) | 1 | bands > 1
KERNEL(1) conclude(ARGUMENTS, GIVEN) {
  const Batch all = BATCH;
  for (Index k = chunk_start(outputs, group_id()); k < chunk_start(outputs, group_id() + 1); ++k) {
    store(all, k, fold_bands(all, (const GLOBAL Acc*)scratch + k, 0, bands, 1));
  }
}

#else
//@ let neighbours = max(1, GROUP_SIZE / power_of_two_above(ceil_div(bands, 8)))
//@ give neighbours
//@ pass conclude | ceil_div(outputs, neighbours) | GROUP_SIZE | bands > 1
KERNEL(GROUP_SIZE) conclude(ARGUMENTS, GIVEN) {
  GROUP_OWNS Acc cells[GROUP_SIZE];
  const Batch all = BATCH;
  const u32 me = local_id(), across = (u32)neighbours, down = GROUP_SIZE / across;
  const Index k = (Index)group_id() * across + me % across;
  cells[me] =
      fold_bands(all, (const GLOBAL Acc*)scratch + k, me / across, k < outputs ? bands : 0, down);
  fold_down(cells, across, down);
  if (me < across && k < outputs) store(all, k, cells[me]);
}
#endif
