// Row sums to start from: a work-group takes one row, and folds its items' sums through a tree.
//   reducebench --kernel starter_rows.cl --shape 4096x1000 --axis 1
__kernel void row_sum(__global const float* x, ulong rows, ulong cols, __global float* out,
                      __local float* scratch) {
  const uint me = get_local_id(0);
  const uint size = get_local_size(0);
  const ulong row = get_group_id(0);

  // Neighbouring items read neighbouring elements.
  float mine = 0;
  for (ulong i = me; i < cols; i += size) mine += x[row * cols + i];
  scratch[me] = mine;

  // Rounding the half up makes this right for a group of any size.
  for (uint live = size; live > 1; live = (live + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < live / 2) scratch[me] += scratch[me + (live + 1) / 2];
  }
  if (me == 0) out[row] = scratch[0];
}
