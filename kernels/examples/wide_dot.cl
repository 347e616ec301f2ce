// fixed_dot.cl with wide loads: an item reads eight elements at a time, and keeps eight sums.
//   reducebench --kernel wide_dot.cl
#ifndef ITEMS
#define ITEMS 64
#endif

__kernel void dot_product(__global const float* a, __global const float* b, ulong n,
                          __global float* sums, __local float* scratch) {
  const uint me = get_local_id(0);
  const ulong first = (ulong)get_group_id(0) * GROUP_SIZE * ITEMS;
  const ulong end = min(n, first + GROUP_SIZE * ITEMS);
  float8 eight = 0;
  ulong i = first + 8 * me;
  for (; i + 8 <= end; i += 8 * GROUP_SIZE) eight += vload8(0, a + i) * vload8(0, b + i);

  const float4 four = eight.lo + eight.hi;
  float mine = four.x + four.y + four.z + four.w;
  for (; i < end; ++i) mine += a[i] * b[i];  // one item may be left with fewer than eight
  scratch[me] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (me == 0) {
    for (uint k = 1; k < GROUP_SIZE; ++k) mine += scratch[k];
    sums[get_group_id(0)] = mine;
  }
}
