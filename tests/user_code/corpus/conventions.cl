// Correct kernels, each of which expects to be called in its own way.
#define ME get_local_id(0)
#define ID get_global_id(0)
#define GROUP get_group_id(0)
#define ALL_ITEMS get_global_size(0)

// Leaves the work-group's total in its first item's `mine`.
#define FOLD(mine, cells)       \
  cells[ME] = mine;             \
  barrier(CLK_LOCAL_MEM_FENCE); \
  for (uint k = 1; ME == 0 && k < get_local_size(0); ++k) mine += cells[k]

__kernel void reordered(__local double* cells, int length, __global double* a, __global double* b) {
  double mine = ID < length ? b[ID] : 0;
  FOLD(mine, cells);
  if (ME == 0) a[GROUP] = mine;
}

__kernel void two_each(__global const float* x, ulong n, __global float* out,
                       __local float* cells) {
  float mine = x[2 * ID] + x[2 * ID + 1];
  FOLD(mine, cells);
  if (ME == 0) out[GROUP] = mine;
}

typedef uint4 four;
__kernel void vectors(__global four* x, __global four* out, uint count, __local four* cells) {
  four mine = ID < count ? x[ID] : 0;
  FOLD(mine, cells);
  if (ME == 0) out[GROUP] = mine;
}

__kernel void fixed_grid(__global const float* x, ulong n, __global float* out,
                         __local float* cells) {
  float mine = 0;
  for (ulong i = ID; i < n; i += 32 * 256) mine += x[i];
  FOLD(mine, cells);
  if (ME == 0) out[GROUP] = mine;
}

__kernel void least(__global const int* x, __global int* out, int n) {
  int mine = INT_MAX;
  for (int i = ID; i < n; i += ALL_ITEMS) mine = min(mine, x[i]);
  atomic_min(out, mine);
}

__kernel void own_array(__global float* a, __global float* b, __global float* out) {
  __local float cells[64];
  float mine = a[ID] * b[ID];
  FOLD(mine, cells);
  if (ME == 0) out[GROUP] = mine;
}

__kernel void two_cells_each(__global const float* x, __global float* out) {
  __local float cells[1024];
  cells[512 + ME] = x[GROUP * 1024 + 512 + ME];
  float mine = x[GROUP * 1024 + ME] + cells[512 + ME];
  FOLD(mine, cells);
  if (ME == 0) out[GROUP] = mine;
}

__kernel void chunks(__global const float* x, int chunk, int length, __global float* out) {
  float mine = 0;
  for (int i = ID * chunk; i < min(length, (int)(ID + 1) * chunk); ++i) mine += x[i];
  out[ID] = mine;
}

__kernel void last_folds(__global const int* x, int n, volatile __global int* out,
                         __global uint* finished, __local int* cells) {
  int mine = ID < n ? x[ID] : 0;
  FOLD(mine, cells);
  if (ME != 0) return;
  atomic_xchg(out + GROUP, mine);
  if (atomic_inc(finished) + 1 < get_num_groups(0)) return;
  for (uint k = 1; k < get_num_groups(0); ++k) out[0] += out[k];
}

__kernel void by_rows(__global float* out, int width, int height, __global const float* x) {
  if (ID >= height) return;
  float mine = 0;
  for (int i = 0; i < width; ++i) mine += x[ID * width + i];
  out[ID] = mine;
}

__kernel void overwrites(__global int* x, __global int* out) {
  for (int half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
    if (ME < half_size) x[ID] += x[ID + half_size];
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
  if (ME == 0) out[GROUP] = x[ID];
}

__kernel void max_in_place(__global float* x, int n) {
  for (int i = ID; i < n; i += get_global_size(0)) x[ID] = max(x[ID], x[i]);
  if (ID >= n) x[ID] = -INFINITY;
}
