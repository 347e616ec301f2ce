#include <reducebench/plan.h>

#include <array>
#include <iostream>

using namespace reducebench;

int main() {
  const Queue queue = Queue::open("host");
  const std::array<float, 6> x = {1, 2, 3, 5, 8, 13};
  std::array<float, 3> out{};

  const Plan columns(queue, {.op = Op::mean, .geometry = Geometry::along({2, 3}, 0)});
  columns.enqueue(queue, x, out);
  std::cout << out[0] << ' ' << out[1] << ' ' << out[2] << '\n';  // 3 5 8

  const std::array<std::int64_t, 4> offsets = {0, 2, 2, 6};
  const Plan segments(queue, {.op = Op::sum, .geometry = Geometry::segments(6, 3)});
  segments.enqueue(queue, Inputs(x).with_offsets(offsets), out);
  std::cout << out[0] << ' ' << out[1] << ' ' << out[2] << '\n';  // 3 0 29
}
