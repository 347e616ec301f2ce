// VECTOR_WIDTH neighbouring elements, read with one instruction from an address aligned for it.

//@ let PACK_BYTES = VECTOR_WIDTH * ELEMENT_BYTES

#if PACK_BYTES == 16
typedef union {
  uint4 bytes;
  Element at[VECTOR_WIDTH];
} Pack;

FUNC Pack load_pack(const GLOBAL Element* first) {
  const Pack pack = {load_16_bytes(first)};
  return pack;
}
#else
typedef struct __attribute__((aligned(PACK_BYTES))) {
  Element at[VECTOR_WIDTH];
} Pack;

FUNC Pack load_pack(const GLOBAL Element* first) { return *(const GLOBAL Pack*)first; }
#endif
