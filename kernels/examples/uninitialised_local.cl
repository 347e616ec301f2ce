// WRONG: local memory does not start at zero. Items past the end leave their cells as they were.
//   reducebench check --races --kernel uninitialised_local.cl
__kernel void sum(__global const float* x, ulong n, __global float* out, __local float* scratch) {
  const uint me = get_local_id(0);
  if (get_global_id(0) < n) scratch[me] = x[get_global_id(0)];
  for (uint reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < reach) scratch[me] += scratch[me + reach];
  }
  if (me == 0) out[get_group_id(0)] = scratch[0];
}
