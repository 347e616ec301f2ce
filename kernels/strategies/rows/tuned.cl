// The form of `tuned` for rows on a GPU. tuning/rows.h draws the lines between its three kernels.
#include "lib/outputs.h"
#include "tuning/rows.h"

#if READ_CACHED
#include "strategies/rows/tiny.cl"
#elif READ_STAGED
#include "strategies/rows/short.cl"
#else
#include "strategies/rows/long.cl"
#endif
