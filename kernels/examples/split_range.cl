// WRONG: the lower half of the range multiplies while the upper half sums. Nothing makes an item
// wait for one in another group, so the sums may see products that are not there yet.
//   reducebench --kernel split_range.cl --args x,y,n,out --finish direct
__kernel void dot_product(__global float* a, __global const float* b, ulong n,
                          __global float* sum) {
  const size_t half_range = get_global_size(0) / 2;
  const size_t me = get_global_id(0);
  const size_t first = 2 * (me % half_range);
  for (size_t i = first; i < first + 2 && i < n; ++i) {
    if (me < half_range) {
      a[i] *= b[i];
    } else {
      sum[0] += a[i];
    }
  }
}
