// A sum to start from: each item adds ITEMS elements, then the group folds them through a tree.
//   reducebench --kernel starter.cl
__kernel void sum(__global const float* x, ulong n, __global float* out, __local float* scratch) {
  const uint me = get_local_id(0);
  const uint size = get_local_size(0);

  // Neighbouring items read neighbouring elements. The last group may reach past the end.
  const ulong first = (ulong)get_group_id(0) * size * ITEMS + me;
  float mine = 0;
  for (uint k = 0; k < ITEMS; ++k) {
    const ulong i = first + (ulong)k * size;
    if (i < n) mine += x[i];
  }
  scratch[me] = mine;

  // Rounding the half up makes this right for a group of any size.
  for (uint live = size; live > 1; live = (live + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < live / 2) scratch[me] += scratch[me + (live + 1) / 2];
  }
  if (me == 0) out[get_group_id(0)] = scratch[0];
}
