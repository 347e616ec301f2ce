// WRONG: every item reads, adds to and writes one cell, and so overwrites what others added.
//   reducebench --kernel racy_dot.cl
__kernel void dot_product(__global const float* a, __global const float* b, __global float* sum) {
  const size_t i = get_global_id(0);
  sum[0] += a[i] * b[i];
}
