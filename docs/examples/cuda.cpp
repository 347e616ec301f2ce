#include <cuda_runtime.h>
#include <reducebench/plan.h>

#include <iostream>
#include <vector>

using namespace reducebench;

int main() {
  const std::vector<float> values(1000, 0.5F);
  cudaStream_t stream = nullptr;
  float* x = nullptr;  // the values, and then their sum
  cudaStreamCreate(&stream);
  cudaMalloc(&x, 1001 * sizeof(float));
  cudaMemcpyAsync(x, values.data(), 1000 * sizeof(float), cudaMemcpyDefault, stream);

  const Queue queue = Queue::adopt(stream);
  const Plan plan(queue, {.op = Op::sum, .type = Type::f32, .geometry = 1000});
  plan.enqueue(queue, ArrayView::cuda(x, 1000), ArrayView::cuda(x + 1000, 1));

  float total = 0;
  cudaMemcpyAsync(&total, x + 1000, sizeof total, cudaMemcpyDefault, stream);
  queue.wait();
  std::cout << total << '\n';  // 500
}
