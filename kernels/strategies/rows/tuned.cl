// The form of `tuned` for rows on a GPU. tuning/rows.h draws the line between its two kernels.
#include "lib/outputs.h"
#include "tuning/rows.h"

#if READ_STAGED
#include "strategies/rows/short.cl"
#else
#include "strategies/rows/long.cl"
#endif
