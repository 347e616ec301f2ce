// Column sums to start from: an item walks down one column, beside its neighbours' columns.
//   reducebench --kernel starter_columns.cl --shape 1000x4096 --axis 0
__kernel void column_sum(__global const float* x, __global float* out, int rows, int cols) {
  const int column = get_global_id(0);
  if (column >= cols) return;  // the last group may reach past the last column

  float sum = 0;
  for (int row = 0; row < rows; ++row) sum += x[row * cols + column];
  out[column] = sum;
}
