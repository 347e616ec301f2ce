// racy_dot.cl put right: items add into their own variables, and each group has its own cell.
//   reducebench --kernel fixed_dot.cl
__kernel void dot_product(__global const float* a, __global const float* b, ulong n,
                          __global float* sums, __local float* scratch) {
  const uint me = get_local_id(0);
  const ulong first = (ulong)get_group_id(0) * GROUP_SIZE * ITEMS + me;
  float mine = 0;
  for (ulong i = first; i < min(n, first + GROUP_SIZE * ITEMS); i += GROUP_SIZE) {
    mine += a[i] * b[i];
  }
  scratch[me] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (me == 0) {
    for (uint k = 1; k < GROUP_SIZE; ++k) mine += scratch[k];
    sums[get_group_id(0)] = mine;
  }
}
