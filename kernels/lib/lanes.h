// VECTOR_WIDTH runs side by side, for a CPU. They are stored a field at a time, since a compiler
// packs neighbouring numbers into a vector register, but not neighbouring structs.
#pragma once
#include "lib/quick_form.h"

// A quick form is made of numbers as wide as the arithmetic, unless its includer says otherwise.
#ifndef QUICK_FIELD
#define QUICK_FIELD Number
#endif
#define QUICK_FIELDS (sizeof(Quick) / sizeof(QUICK_FIELD))

typedef union {
  Quick run;
  QUICK_FIELD fields[QUICK_FIELDS];
} QuickFields;

typedef struct {
  QUICK_FIELD fields[QUICK_FIELDS][VECTOR_WIDTH];
} Lanes;

FUNC Quick lane_of(const Lanes* lanes, u32 lane) {
  QuickFields one;
  UNROLL for (u32 f = 0; f < QUICK_FIELDS; ++f) one.fields[f] = lanes->fields[f][lane];
  return one.run;
}

FUNC void set_lane(Lanes* lanes, u32 lane, Quick run) {
  const QuickFields one = {run};
  UNROLL for (u32 f = 0; f < QUICK_FIELDS; ++f) lanes->fields[f][lane] = one.fields[f];
}

FUNC void add_to_lane(Lanes* lanes, u32 lane, Quick run) {
  set_lane(lanes, lane, quick_combine(lane_of(lanes, lane), run));
}

FUNC Quick fold_lanes(const Lanes* lanes) {
  Quick run = lane_of(lanes, 0);
  NO_UNROLL for (u32 lane = 1; lane < VECTOR_WIDTH; ++lane) {
    run = quick_combine(run, lane_of(lanes, lane));
  }
  return run;
}
