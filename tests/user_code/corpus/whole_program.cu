// Kernels as people keep them: in a program, among host code that NVRTC cannot compile.
#include <cooperative_groups.h>

#include <iostream>
#include <vector>

template <int GROUP_SIZE>
__global__ void two_each(const float* in, float* out, int n) {
  extern __shared__ float cells[];
  const int first = blockIdx.x * blockDim.x * 2 + threadIdx.x, second = first + blockDim.x;
  cells[threadIdx.x] = (first < n ? in[first] : 0) + (second < n ? in[second] : 0);
  for (unsigned half = GROUP_SIZE / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) cells[threadIdx.x] += cells[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = cells[0];
}

template <class T>
__global__ void shuffled(T* total, const T* in, size_t n) {
  const auto block = cooperative_groups::this_thread_block();
  const auto warp = cooperative_groups::tiled_partition<32>(block);
  T mine = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    mine += in[i];
  }
  for (int half = 16; half > 0; half /= 2) mine += warp.shfl_down(mine, half);
  if (warp.thread_rank() == 0) atomicAdd(total, mine);
}

int main() {
  const std::vector<int> ones(1000, 1);
  int* cells = nullptr;
  int total = 0;
  cudaMalloc(&cells, (1 + ones.size()) * sizeof total);
  cudaMemset(cells, 0, sizeof total);
  cudaMemcpy(cells + 1, ones.data(), ones.size() * sizeof total, cudaMemcpyHostToDevice);
  shuffled<<<4, 64>>>(cells, cells + 1, ones.size());
  cudaMemcpy(&total, cells, sizeof total, cudaMemcpyDeviceToHost);
  std::cout << total << '\n';
}
