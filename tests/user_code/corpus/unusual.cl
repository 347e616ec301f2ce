// Correct kernels that round or order their work unlike ours. Each leaves its answer in out[0].

// LAPACK's scaled norm, in runs that hypot() joins.
__kernel void scaled_nrm2(__global const float* x, ulong n, __global float* out) {
  if (get_global_id(0) != 0) return;
  float norm = 0;
  for (ulong first = 0; first < n; first += 64) {
    float scale = 0, squares = 1;
    for (ulong i = first; i < min(n, first + 64); ++i) {
      const float a = fabs(x[i]);
      if (scale < a) {
        squares = 1 + squares * (scale / a) * (scale / a);
        scale = a;
      } else if (a != 0) {
        squares += (a / scale) * (a / scale);
      }
    }
    norm = hypot(norm, scale * sqrt(squares));
  }
  out[0] = norm;
}

__kernel void hypot_nrm2(__global const float* x, ulong n, __global float* out) {
  if (get_global_id(0) != 0) return;
  float norm = 0;
  for (ulong i = 0; i < n; ++i) norm = hypot(norm, x[i]);
  out[0] = norm;
}

// Scaled by the largest magnitude, which is seldom a power of two.
__kernel void two_pass_nrm2(__global const float* x, ulong n, __global float* out) {
  if (get_global_id(0) != 0) return;
  float largest = FLT_MIN, squares = 0;
  for (ulong i = 0; i < n; ++i) largest = fmax(largest, fabs(x[i]));
  for (ulong i = 0; i < n; ++i) squares += (x[i] * (1 / largest)) * (x[i] * (1 / largest));
  out[0] = largest * sqrt(squares);
}

__kernel void backward_kahan_sum(__global const float* x, ulong n, __global float* out) {
  if (get_global_id(0) != 0) return;
  float sum = 0, lost = 0;
  for (ulong i = n; i-- > 0;) {
    const float term = x[i] - lost, next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  out[0] = sum;
}

__kernel void atomic_sum(__global const float* x, ulong n, __global float* out) {
  if (get_global_id(0) >= n) return;
  for (uint seen = 0, guess = 1; seen != guess;) {
    guess = seen;
    seen =
        atomic_cmpxchg((__global uint*)out, guess, as_uint(as_float(guess) + x[get_global_id(0)]));
  }
}

__kernel void pow_sumsq(__global const float* x, ulong n, __global float* out) {
  if (get_global_id(0) != 0) return;
  double sum = 0;
  for (ulong i = 0; i < n; ++i) sum += pown(x[i], 2);
  out[0] = sum;
}
