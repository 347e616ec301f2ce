#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <reducebench/plan.h>

#include <CL/opencl.hpp>
#include <iostream>
#include <vector>

using namespace reducebench;

int main() {
  std::vector<float> values = {3, -9, 4, 1};
  const cl::CommandQueue commands = cl::CommandQueue::getDefault();
  const cl::Buffer x(commands, values.begin(), values.end(), true);
  const cl::Buffer out(CL_MEM_READ_WRITE, sizeof(std::int64_t));

  const Queue queue = Queue::adopt(commands());
  const Plan plan(queue, {.op = Op::argmax, .type = Type::f32, .geometry = 4});
  plan.enqueue(queue, ArrayView::opencl<float>(x(), 4), ArrayView::opencl<std::int64_t>(out(), 1));

  std::int64_t index = 0;
  commands.enqueueReadBuffer(out, CL_TRUE, 0, sizeof index, &index);
  std::cout << index << '\n';  // 2
}
