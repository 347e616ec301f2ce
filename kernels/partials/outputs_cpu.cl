// outputs.cl for a CPU's driver, where a slice is a run of consecutive elements.
#define IN_CHUNKS
#include "partials/outputs.cl"
