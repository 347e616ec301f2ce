// LANES runs side by side, for a CPU. They are stored a field at a time, since a compiler packs
// neighbouring numbers into a vector register, but not neighbouring structs.
#pragma once

#ifndef LANES
#define LANES VECTOR_WIDTH
#endif
// A run is made of numbers as wide as the arithmetic, unless its includer says otherwise.
#ifndef RUN_FIELD
#define RUN_FIELD Number
#endif
#define RUN_FIELDS (sizeof(Run) / sizeof(RUN_FIELD))
typedef char run_is_whole_fields[sizeof(Run) % sizeof(RUN_FIELD) == 0 ? 1 : -1];

typedef union {
  Run run;
  RUN_FIELD fields[RUN_FIELDS];
} RunFields;

typedef struct {
  RUN_FIELD fields[RUN_FIELDS][LANES];
} Lanes;

FUNC Run lane_of(const Lanes* lanes, u32 lane) {
  RunFields one;
  UNROLL for (u32 f = 0; f < RUN_FIELDS; ++f) one.fields[f] = lanes->fields[f][lane];
  return one.run;
}

FUNC void set_lane(Lanes* lanes, u32 lane, Run run) {
  const RunFields one = {run};
  UNROLL for (u32 f = 0; f < RUN_FIELDS; ++f) lanes->fields[f][lane] = one.fields[f];
}
