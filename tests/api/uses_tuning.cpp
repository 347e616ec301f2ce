// Usage: uses_tuning DEVICE FILE. Prints the parameters before and after the file is loaded, and
// then the libraries that the process has.

#include <reducebench/plan.h>

#include <fstream>
#include <iostream>

int main(int /*argc*/, char** argv) {
  using namespace reducebench;
  const Queue queue = Queue::open(argv[1]);
  const auto show = [&] {
    const Plan plan(queue, {.geometry = 1000, .strategy = "tuned"});
    for (const auto& [name, value] : plan.params()) std::cout << name << '=' << value << ' ';
    std::cout << '\n';
  };
  show();
  load_tuning(argv[2]);
  show();
  std::cout << std::ifstream("/proc/self/maps").rdbuf();
}
