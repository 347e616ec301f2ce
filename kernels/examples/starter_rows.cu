// Row sums to start from: a block takes one row, and folds its threads' sums through a tree.
//   reducebench --kernel starter_rows.cu --shape 4096x1000 --axis 1
__global__ void row_sum(const float* x, size_t rows, size_t cols, float* out) {
  extern __shared__ float scratch[];
  const unsigned me = threadIdx.x;
  const size_t row = blockIdx.x;

  // Neighbouring threads read neighbouring elements.
  float mine = 0;
  for (size_t i = me; i < cols; i += blockDim.x) mine += x[row * cols + i];
  scratch[me] = mine;

  // Rounding the half up makes this right for a block of any size.
  for (unsigned live = blockDim.x; live > 1; live = (live + 1) / 2) {
    __syncthreads();
    if (me < live / 2) scratch[me] += scratch[me + (live + 1) / 2];
  }
  if (me == 0) out[row] = scratch[0];
}
