// Prints how many of the sums made inside the caller's own parallel regions were right.

#include <reducebench/reduce.h>
#include <tbb/parallel_for.h>

#include <atomic>
#include <iostream>
#include <vector>

int main() {
  const std::vector<float> x(1 << 20, 0.5);
  std::atomic<int> right = 0;
  const auto call = [&](int) { right += reducebench::sum(x) == 1 << 19 ? 1 : 0; };
#pragma omp parallel for num_threads(4)
  for (int k = 0; k < 100; ++k) call(k);
  tbb::parallel_for(0, 100, call);
  std::cout << right;
}
