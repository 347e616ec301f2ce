// A correct reduction of floats, unless a test defines one of these to give it a fault.
#ifndef IGNORES
#define IGNORES(i) 0
#endif
#ifndef LOADED
#define LOADED(v) (v)
#endif

// The test defines START, and FOLD(total, v).
__kernel void fold(__global const float* x, ulong n, __global float* out, __local float* scratch) {
  if (get_local_id(0) != 0) return;
  const ulong first = get_group_id(0) * get_local_size(0);
  float total = START;
  for (ulong i = first; i < min(n, first + get_local_size(0)); ++i) {
    const float v = LOADED(x[i]);
    if (!(IGNORES(i))) total = FOLD(total, v);
  }
  out[get_group_id(0)] = total;
}
