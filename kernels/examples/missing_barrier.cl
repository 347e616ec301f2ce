// WRONG: the last item reads every cell with no barrier after the others wrote them. A CPU runs
// the items of a group in order, so there the answer is right on every run.
//   reducebench check --races --kernel missing_barrier.cl
__kernel void sum(__global const float* x, ulong n, __global float* out, __local float* scratch) {
  const uint me = get_local_id(0);
  scratch[me] = get_global_id(0) < n ? x[get_global_id(0)] : 0;
  if (me == get_local_size(0) - 1) {
    float total = 0;
    for (uint k = 0; k <= me; ++k) total += scratch[k];
    out[get_group_id(0)] = total;
  }
}
