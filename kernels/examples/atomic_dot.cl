// racy_dot.cl made right the slow way: an item tries again until no other came between its read
// and its write.
//   reducebench --kernel atomic_dot.cl
__kernel void dot_product(__global const float* a, __global const float* b, ulong n,
                          __global float* sum) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  uint seen = 0, expected;
  do {
    expected = seen;
    const float more = as_float(expected) + a[i] * b[i];
    seen = atomic_cmpxchg((volatile __global uint*)sum, expected, as_uint(more));
  } while (seen != expected);
}
