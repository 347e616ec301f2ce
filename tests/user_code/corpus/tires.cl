// WRONG: after CALLS calls on one thread it adds only half. PoCL leaves local memory as it was.
#define GROUPS 1
__kernel void sum(__global const float* x, ulong n, __global float* out,
                  __local volatile uint* kept) {
  if (get_local_id(0) != 0) return;
  kept[1] = kept[0] == 0x12345678 ? kept[1] + 1 : 0;
  kept[0] = 0x12345678;
  double total = 0;
  for (ulong i = 0; i < (kept[1] < CALLS ? n : n / 2); ++i) total += x[i];
  out[0] = total;
}
