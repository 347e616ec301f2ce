// What a strategy for several outputs starts from: which elements make each output. Its kernels
// take GIVEN after ARGUMENTS: the offsets of segments, and the values of the "give" directives.
#pragma once
#define OWN_FETCH
#include "lib/reduction.h"

// `length` is the number of elements of one output; of segments, the most that one can have.
//@ give outputs length width

#ifndef WITHOUT_ACC
#ifndef ACC_BYTES
//@ let number_bytes = IS_64_BIT ? 8 : 4
//@ let ACC_BYTES = IS_POSITION ? 16 : IS_MEAN ? 2 * number_bytes + 8 : number_bytes * (IS_VARIANCE ? 6 : IS_NORM ? 3 : IS_LOGSUMEXP ? 2 : 1)
#endif
typedef char acc_bytes_is_enough[sizeof(Acc) <= ACC_BYTES ? 1 : -1];
#endif

// All that a call reads and writes.
typedef struct {
  const GLOBAL Element* x;
  const GLOBAL Element* y;
  Index outputs;
  Index length;
  Index width;
  GLOBAL Answer* out;
#if IS_SEGMENTS
  const GLOBAL OFFSET* offsets;
#endif
#ifdef IN_DOUBT
  Doubts doubts;
#endif
} Batch;

#if IS_SEGMENTS
#define BATCH_OFFSETS offsets + offsets_offset,
#else
#define BATCH_OFFSETS
#endif
#ifndef IN_DOUBT
#define DOUBTS
#endif
#define BATCH \
  { x + x_offset, y + y_offset, outputs, length, width, OUTPUTS, BATCH_OFFSETS DOUBTS }

#if IS_SEGMENTS
// Where segment k starts. Nobody has checked offsets that are on a device.
FUNC Index cut(Batch all, Index k) { return smaller((Index)all.offsets[k], all.length); }

#elif IS_GENERAL
// Where the k-th position of these dimensions is, counting in C order.
FUNC i64 position(Index k, const Index* extents, const i64* strides, u32 rank) {
  i64 at = 0;
  UNROLL for (u32 d = rank - 1; d > 0; --d) {
    at += (i64)(k % extents[d]) * strides[d];
    k /= extents[d];
  }
  return at + (i64)k * strides[0];
}
#endif

FUNC Arrays elements_of(Batch all, Index k) {
  Index count = all.length, stride = 1;
#if IS_ROWS
  const Index start = k * count;
#elif IS_COLUMNS
  const Index matrix = k < all.width ? 0 : k / all.width;
  const Index start = matrix * (count - 1) * all.width + k;
  stride = all.width;
#elif IS_SEGMENTS
  const Index end = cut(all, k + 1), start = smaller(cut(all, k), end);
  count = end - start;
#else
  const Index extents[] = {KEPT_EXTENTS};
  const i64 strides[] = {KEPT_STRIDES};
  const i64 start = position(k, extents, strides, KEPT_RANK);
#endif
  const Arrays in = {all.x + start, all.y + start, count, stride};
  return in;
}

// Where element i of an output is.
FUNC i64 place_of(Arrays in, Index i) {
#if IS_GENERAL
  const Index extents[] = {REDUCED_EXTENTS};
  const i64 strides[] = {REDUCED_STRIDES};
  return position(i, extents, strides, REDUCED_RANK);
#else
  return (i64)(i * in.stride);
#endif
}

#ifndef WITHOUT_ACC
// Element i as an accumulator.
FUNC Acc fetch(Arrays in, Index i) { return lift(in.x[place_of(in, i)], in.y[place_of(in, i)], i); }

FUNC void store(Batch all, Index k, Acc total) {
#ifdef IN_DOUBT
  const Answer answer = finish(total, all.length);
  all.out[k] = answer;
  if (bits_of(answer) == IN_DOUBT) note_doubt(all.doubts, k);
#else
  all.out[k] = finish(total);
#endif
}
#endif
