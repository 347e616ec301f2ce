// What a programmer who knows CPUs would write first, as a rival for `tuned`: each work-item sums
// one contiguous chunk as four streams of float8.
__kernel void plain_chunks(__global const float* x, ulong n, __global float* out) {
  const ulong chunk = (n + get_global_size(0) - 1) / get_global_size(0);
  const ulong first = min(n, get_global_id(0) * chunk), count = min(chunk, n - first);
  const ulong stream = count / 32;
  x += first;

  float8 a = 0, b = 0, c = 0, d = 0;
  for (ulong i = 0; i < stream; ++i) {
    a += vload8(i, x);
    b += vload8(stream + i, x);
    c += vload8(2 * stream + i, x);
    d += vload8(3 * stream + i, x);
  }
  const float8 lanes = (a + b) + (c + d);
  float sum = dot(lanes.lo + lanes.hi, (float4)1);
  for (ulong i = 32 * stream; i < count; ++i) sum += x[i];
  out[get_group_id(0)] = sum;
}
