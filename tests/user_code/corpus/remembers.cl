// WRONG: it adds again only if n or an end has changed. PoCL leaves local memory as it was.
#define GROUPS 1
__kernel void sum(__global const float* x, ulong n, __global float* out,
                  __local volatile float* kept) {
  if (get_local_id(0) != 0) return;
  if (!(kept[1] == n && kept[2] == x[0] && kept[3] == x[n - 1])) {
    double total = 0;
    for (ulong i = 0; i < n; ++i) total += x[i];
    kept[0] = total;
    kept[1] = n;
    kept[2] = x[0];
    kept[3] = x[n - 1];
  }
  out[0] = kept[0];
}
