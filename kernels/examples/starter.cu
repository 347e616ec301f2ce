// A sum to start from: each thread adds ITEMS elements, then the block folds them through a tree.
//   reducebench --kernel starter.cu
__global__ void sum(const float* x, size_t n, float* out) {
  extern __shared__ float scratch[];
  const unsigned me = threadIdx.x;

  // Neighbouring threads read neighbouring elements. The last block may reach past the end.
  const size_t first = (size_t)blockIdx.x * blockDim.x * ITEMS + me;
  float mine = 0;
  for (unsigned k = 0; k < ITEMS; ++k) {
    const size_t i = first + (size_t)k * blockDim.x;
    if (i < n) mine += x[i];
  }
  scratch[me] = mine;

  // Rounding the half up makes this right for a block of any size.
  for (unsigned live = blockDim.x; live > 1; live = (live + 1) / 2) {
    __syncthreads();
    if (me < live / 2) scratch[me] += scratch[me + (live + 1) / 2];
  }
  if (me == 0) out[blockIdx.x] = scratch[0];
}
