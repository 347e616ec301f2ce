// The form of `tuned` for rows, and for any strides, on a CPU's driver. Each item takes a chunk of
// neighbouring outputs, or of the bands of long ones.
//
// Bottleneck: memory; for short rows, folding each row's lanes.
#include "lib/serial.h"

// The shortest lengths are compiled in, so that the compiler can give each output a vector lane.
//@ let SHORT_LENGTH = length <= 16 ? length : 0
//@ let band_length = 131072
//@ let bands = max(1, ceil_div(length, band_length))
//@ let IS_ONE_BLOCK = length <= BLOCK
//@ give band_length
#include "lib/bands.h"

#if IS_ROWS && SHORT_LENGTH > 0 && ELEMENT_BYTES >= 4 && SHORT_LENGTH * ELEMENT_BYTES <= 32
// With no loop inside it, the loop over the rows is vectorised. Longer rows would be gathered.
FUNC Acc fold_output(Arrays in) {
  Run run = empty_run();
  UNROLL for (u32 i = 0; i < SHORT_LENGTH; ++i) run = extend_at(run, in, 0, i);
  return close_run(run, in, 0, SHORT_LENGTH, 1, 1);
}
#else
FUNC Acc fold_output(Arrays in) { return fold_block(in, 0, (u32)in.n); }
#endif

//@ pass reduce | chunks | 1
KERNEL(1) reduce(ARGUMENTS, GIVEN) {
  if (SHORT_LENGTH > 0) length = SHORT_LENGTH;
  const Batch all = BATCH;
  const Index end = chunk_start(outputs * bands, group_id() + 1);
  for (Index job = chunk_start(outputs * bands, group_id()); job < end; ++job) {
#if IS_ONE_BLOCK
    store(all, job, fold_output(elements_of(all, job)));
#else
    const Index k = job / bands, band = job % bands, first = band * band_length;
    deliver(all, scratch, bands, k, band,
            fold_stretch(elements_of(all, k), first, smaller(first + band_length, length)));
#endif
  }
}

#include "lib/conclude_bands.h"
