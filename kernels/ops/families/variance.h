// The squared deviations from the mean, summed and divided by the count less DDOF; with TAKES_ROOT,
// the root of that. Parts are merged by their means (Chan, Golub and LeVeque), so a mean that is
// far larger than the spread does no harm.
#include "ops/families/present.h"

typedef Number Answer;

#ifndef OWN_ACCUMULATOR
#include "ops/families/squares.h"

typedef struct {
  Total count;
  Total mean;
  Total mean_error;  // what `mean` has rounded away
  Squares deviations;
} Acc;

FUNC Acc identity(void) {
  const Acc none = {0, 0, 0, {0, 0, 0}};
  return none;
}

FUNC Acc lift(Element x, Element y, Index i) {
  const Number value = value_or_zero(x);
  const Acc one = {(Total)is_present(x), value, 0, {0, 0, value - value}};  // NaN unless finite
  return one;
}

FUNC Acc combine(Acc a, Acc b) {
  if (b.count == 0) return a;
  if (a.count == 0) return b;
  Acc both;
  both.count = a.count + b.count;
  const Total share = b.count / both.count;
  const Total gap = (b.mean - a.mean) + (b.mean_error - a.mean_error);
  const Total step = gap * share;
  both.mean = a.mean + step;
  both.mean_error = a.mean_error + ((a.mean - both.mean) + step);
  Squares between = scaled_square(gap);
  if (gap - gap != 0) {  // the means are further apart than the largest number
    const Total scaled_gap = b.mean * SCALE_DOWN - a.mean * SCALE_DOWN;
    between.large = scaled_gap * scaled_gap;
    both.mean = a.mean * (1 - share) + b.mean * share;
    both.mean_error = 0;
  }
  const Total weight = a.count * share;
  const Squares weighted = {between.small * weight, between.medium * weight,
                            between.large * weight};
  both.deviations = add_squares(add_squares(a.deviations, b.deviations), weighted);
  return both;
}

FUNC Answer finish_with(Acc a, Index ddof) {
  if (a.count <= (Total)ddof) return number_of_bits(NAN_BITS);
  const Total scaled = scaled_sum(a.deviations) / (a.count - (Total)ddof);
  const Total scale = scale_of(a.deviations);
#if TAKES_ROOT
  return sqrt(scaled) * scale;
#else
  return scaled * scale * scale;
#endif
}

FUNC Answer finish(Acc a) { return finish_with(a, DDOF); }

#define HAS_QUICK_FORM 1
#define QUICK_CAN_FAIL

// The quick form divides nothing. It sums the distances from a run's first element, and their
// squares. That is sound unless the first element lies so far out that the two sums cancel.
typedef struct {
  Number count;
  Number origin;
  Number sum;
  Number squares;
} Quick;

FUNC Quick quick_identity(void) {
  const Quick none = {0, 0, 0, 0};
  return none;
}

FUNC Quick quick_lift(Element x, Element y) {
  // Adding -0 is free: it changes no number.
  const Quick one = {(Number)is_present(x), value_or_zero(x), -(Number)0, -(Number)0};
  return one;
}

FUNC Quick quick_combine(Quick a, Quick b) {
  const Number origin = a.count == 0 ? b.origin : a.origin;
  const Number distance = b.origin - origin, moved = b.count * distance;
  Quick both = {a.count + b.count, origin, a.sum + (b.sum + moved),
                a.squares + b.squares + distance * (2 * b.sum + moved)};
  if (b.count > 1 && 16 * both.squares < b.squares) both.squares = number_of_bits(NAN_BITS);
  return both;
}

FUNC bool is_sound(Quick q) {
  if (is_medium(q.squares)) return q.sum * (q.sum * 64) <= q.squares * 63 * q.count;
  // Near zero, a distance may be so small that its square is lost.
  return q.squares == 0 && q.origin - q.origin == 0 && (q.count <= 1 || fabs(q.origin) > 0x1p-20f);
}

FUNC Acc widen(Quick q, Index first) {
  const Number step = q.sum / (q.count == 0 ? 1 : q.count);
  const Total mean = (Total)q.origin + step;
  const Acc run = {q.count, mean, (q.origin - mean) + step, {0, q.squares - q.sum * step, 0}};
  return run;
}
#endif
