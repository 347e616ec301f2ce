// Moves a whole array's total from `state` to its partial. A variance takes two runs: one for its
// terms, and one with SUMS_ELEMENTS.

//@ state 8 * TOTAL_CELLS
//@ pass take_total | 1 | GROUP_SIZE
KERNEL(GROUP_SIZE) take_total(ARGUMENTS) {
  GLOBAL i64* total = (GLOBAL i64*)state;
  GLOBAL i64* partial = PARTIALS;
#ifdef SUMS_ELEMENTS
  const Limbs limbs = ELEMENTS_OF_PARTIAL;
#else
  const Limbs limbs = TERMS_OF_PARTIAL, count = COUNT_OF_PARTIAL;
  if (local_id() == 0) {
    const GLOBAL i64* terms = total + LIMBS;
    write_header(partial);
    partial[NON_FINITE_CELL] = ((terms[PLUS_INFINITY] | terms[NOT_A_NUMBER]) != 0 ? 1 : 0) +
                               ((terms[MINUS_INFINITY] | terms[NOT_A_NUMBER]) != 0 ? LIMB : 0);
    for (int k = 0; k < count.count; ++k) partial[count.at + k] = (u32)(n >> 32 * k);
  }
#endif
  // The digits above the last limb only carry a sign, of which 32 bits reach its cell.
  for (int k = (int)local_id(); k < limbs.count; k += GROUP_SIZE) {
    const GLOBAL u64* digit = (GLOBAL u64*)total + (limbs.first + k - LOWEST_BIT / 32);
    partial[limbs.at + k] = (i64)(digit[0] + (k + 1 == limbs.count ? digit[1] << 32 : 0));
  }
  global_barrier();
  for (u32 k = local_id(); k < TOTAL_CELLS; k += GROUP_SIZE) total[k] = 0;
  if (local_id() == 0) carry_limbs(partial, limbs);
}
