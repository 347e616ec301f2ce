// How strategies/exact_cpu.cl takes terms whose exponents are spread too widely for vector
// registers. add_spread_blocks() adds the block that it is given, and up to `more` after it.

#define FOR_EACH_TERM_IN(block)                                                                \
  for (Index along = (block).first, lane = 0; along < (block).first + (block).length; ++along) \
  FOR_EACH_STREAM_IN(block)

#if HAS_SHORT_TERMS
// The top four bits of a term's exponent choose an f64 bin. Within a bin, terms are whole multiples
// of one unit and below 2^39 units, so a block's add up with no rounding.
FUNC void add_spread_blocks(i64* limbs, Arrays in, Block* block, u32 more) {
  do {
    f64 bins[LOADS][16] = {{0}};  // each stream has its own, so that additions seldom wait
    FOR_EACH_TERM_IN(*block) {
      const f32 term = factor(in.x[at]);
      bins[k][bits_of_f32(term) >> 27 & 15] += (f64)term;
    }
    NO_UNROLL for (u32 bin = 0; bin < 16; ++bin) {
      f64 sum = 0;
      UNROLL for (u32 k = 0; k < LOADS; ++k) sum += bins[k][bin];
      deposit_f64(limbs, sum);
    }
  } while (more-- > 0 && next_block(block));
}

#elif HAS_SERIAL_ITEMS && !(IS_PRODUCT && IS_64_BIT) && !IS_COMPLEX
// A term fits in an f64. Its head, which is its sign and exponent, chooses a bin that adds up
// mantissas. A GPU's items have no room for so many.
#define HEADS 4096

FUNC void empty_bin(i64* limbs, u64* bins, u32 head) {
  deposit(limbs, bins[head], 64, head >= HEADS / 2, (int)(head % (HEADS / 2)) - 1075 - LOWEST_BIT);
  bins[head] = 0;
}

FUNC void add_spread_blocks(i64* limbs, Arrays in, Block* block, u32 more) {
  u64 bins[HEADS] = {0};
  do {
    FOR_EACH_TERM_IN(*block) {
#if IS_PRODUCT
      const f64 term = (f64)factor(in.x[at]) * (f64)cofactor(in.x[at], in.y[at]);
#else
      const f64 term = factor(in.x[at]);
#endif
      const u32 head = (u32)(bits_of_f64(term) >> 52);
      if (((head + 1) & 0x7fe) == 0) {  // zero, subnormal or not finite
        deposit_f64(limbs, term);
      } else {
        bins[head] += (bits_of_f64(term) & (((u64)1 << 52) - 1)) | (u64)1 << 52;
        if (bins[head] >> 63) empty_bin(limbs, bins, head);
      }
    }
  } while (more-- > 0 && next_block(block));
  for (u32 head = 0; head < HEADS; ++head) {
    if (bins[head] != 0) empty_bin(limbs, bins, head);
  }
}

#else
FUNC void add_spread_blocks(i64* limbs, Arrays in, Block* block, u32 more) {
  do {
    FOR_EACH_TERM_IN(*block) deposit_term(limbs, in.x[at], in.y[at]);
  } while (more-- > 0 && next_block(block));
}
#endif
