// The cells of a partial. The host defines TAG, PARTIAL_CELLS, NON_FINITE_CELL and the three
// *_OF_PARTIAL, which are Limbs, from src/core/partial_format.h.

// Limb k counts units of 2^(32 * (first + k)).
typedef struct {
  int at;
  int count;
  int first;
  int is_signed;
} Limbs;

#define LIMB ((i64)1 << 32)

#define PARTIALS ((GLOBAL i64*)OUTPUTS)

// Brings each limb but the last into the range from 0 up to 2^32.
FUNC void carry_limbs(GLOBAL i64* partial, Limbs limbs) {
  u64 carry = 0;
  for (int k = 0; k < limbs.count; ++k) {
    const i64 limb = (i64)((u64)partial[limbs.at + k] + carry);
    partial[limbs.at + k] = k + 1 < limbs.count ? (i64)(u32)limb : limb;
    carry = (u64)(limb >> 32);
  }
}

FUNC void write_header(GLOBAL i64* partial) {
  partial[0] = 1;
  partial[1] = TAG;
  partial[2] = (i64)TAG * TAG;
}
