#include <reducebench/reduce.h>

#include <iostream>
#include <vector>

int main() {
  const std::vector<float> values = {1e30F, 1, -1e30F};
  std::cout << reducebench::sum(values) << '\n';  // 1, where a loop gives 0
}
