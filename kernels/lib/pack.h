// Reads the input in packs: VECTOR_WIDTH neighbouring elements, with one instruction.
#pragma once

//@ needs VECTOR_WIDTH == power_of_two_above(VECTOR_WIDTH) | VECTOR_WIDTH must be a power of two
//@ needs VECTOR_WIDTH <= 16 | VECTOR_WIDTH is at most 16
//@ let PACK_BYTES = VECTOR_WIDTH * ELEMENT_BYTES

#if PACK_BYTES == 16
// Neighbouring elements that one instruction reads.
typedef union {
  uint4 bytes;
  Element at[VECTOR_WIDTH];
} Pack;

FUNC Pack load_pack(const GLOBAL Element* first) {
  const Pack pack = {load_16_bytes(first)};
  return pack;
}
#else
// Neighbouring elements that one instruction reads.
typedef struct __attribute__((aligned(PACK_BYTES))) {
  Element at[VECTOR_WIDTH];
} Pack;

FUNC Pack load_pack(const GLOBAL Element* first) { return *(const GLOBAL Pack*)first; }
#endif

// The elements that packs cover. The others are "loose", and are read one at a time.
typedef struct {
  u32 first;
  Index count;
} Packed;

#if IS_ALIGNED
// The input must be contiguous, and aligned for a pack.
FUNC Packed packed_part(Arrays in) {
  const Packed part = {0, in.n / VECTOR_WIDTH * VECTOR_WIDTH};
  return part;
}

// Where loose element k is.
FUNC Index loose_index(Packed part, Index k) { return k + part.count; }
#else
// A pack must be aligned, so the first one may come a few elements in. Strided input has none.
FUNC Packed packed_part(Arrays in) {
  const u32 gap = (0 - (u32)(size_t)in.x) % PACK_BYTES;
  Packed part = {gap / (u32)sizeof(Element), 0};
  if (in.stride != 1 || in.n < part.first) return part;
#if IS_COMPLEX
  if (gap % sizeof(Element) != 0) return part;  // it is aligned only as its parts are
#endif
#if INPUTS == 2
  if (((size_t)in.x - (size_t)in.y) % PACK_BYTES != 0) return part;
#endif
  part.count = (in.n - part.first) / VECTOR_WIDTH * VECTOR_WIDTH;
  return part;
}

// Where loose element k is.
FUNC Index loose_index(Packed part, Index k) { return k < part.first ? k : k + part.count; }
#endif
