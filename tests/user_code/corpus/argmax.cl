// A correct argmax, unless a test defines one of these to give it a fault.
#ifndef IGNORES
#define IGNORES(i) 0
#endif
#ifndef LOADED
#define LOADED(v) (v)
#endif
#ifndef BEATS
#define BEATS(v, best) (v > best || (isnan(v) && !isnan(best)))
#endif

__kernel void argmax(__global const float* x, ulong n, __global float* out,
                     __global long* out_index, __local float* scratch) {
  if (get_local_id(0) != 0) return;
  const ulong first = get_group_id(0) * get_local_size(0);
  float best = -INFINITY;
  long at = -1;
  for (ulong i = first; i < min(n, first + get_local_size(0)); ++i) {
    const float v = LOADED(x[i]);
    if (IGNORES(i) || !(at < 0 || BEATS(v, best))) continue;
    best = v;
    at = i;
  }
  out[get_group_id(0)] = best;
  out_index[get_group_id(0)] = at;
}
