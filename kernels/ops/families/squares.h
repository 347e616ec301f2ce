// Sums of squares, in which no square underflows or overflows.
#include "ops/families/total.h"

#if IS_64_BIT
#define SMALL 0x1p-480
#define LARGE 0x1p480
#define SCALE_UP 0x1p600
#define SCALE_DOWN 0x1p-600
#else
#define SMALL 0x1p-50f
#define LARGE 0x1p40f
#define SCALE_UP 0x1p88f
#define SCALE_DOWN 0x1p-88f
#endif

// Blue's method: numbers below SMALL or above LARGE are scaled by a power of two, and summed
// apart. Each range's squares then stay normal, with room to add 2^44 of them.
typedef struct {
  Total small;
  Total medium;
  Total large;
} Squares;

FUNC Squares scaled_square(Total x) {
  Squares square = {0, 0, 0};
  if (fabs(x) < SMALL) {
    square.small = (x * SCALE_UP) * (x * SCALE_UP);
  } else if (fabs(x) <= LARGE) {
    square.medium = x * x;
  } else {  // NaN too
    square.large = (x * SCALE_DOWN) * (x * SCALE_DOWN);
  }
  return square;
}

FUNC Squares add_squares(Squares a, Squares b) {
  const Squares both = {a.small + b.small, a.medium + b.medium, a.large + b.large};
  return both;
}

// The whole sum is scaled_sum() times the square of scale_of().
FUNC Total scale_of(Squares a) { return a.large != 0 ? SCALE_UP : a.medium != 0 ? 1 : SCALE_DOWN; }

FUNC Total scaled_sum(Squares a) {
  if (a.large != 0) return a.large + a.medium * SCALE_DOWN * SCALE_DOWN;
  return a.medium != 0 ? a.medium + a.small * SCALE_DOWN * SCALE_DOWN : a.small;
}

// Whether a sum of squares that were not scaled shows that none was lost.
FUNC bool is_medium(Number sum) { return sum >= SMALL * SMALL * 0x1p16f && sum <= LARGE * LARGE; }
