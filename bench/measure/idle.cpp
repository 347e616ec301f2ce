#include "measure/idle.h"

#include <chrono>
#include <filesystem>
#include <thread>

#include "core/machine.h"
#include "machine/stopwatch.h"

namespace rb {
namespace {

constexpr double kLongestWait = 0.2;

int running_threads() {
  int running = 0;
  std::error_code ignored;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", ignored)) {
    // "1234 (name) R ...", where the name may hold anything.
    const std::string stat = read_file(task.path() / "stat").value_or("");
    const auto name_end = stat.rfind(')');
    if (name_end != std::string::npos && stat.compare(name_end, 3, ") R") == 0) ++running;
  }
  return running;
}

}  // namespace

void wait_until_idle() {
  const Stopwatch waiting;
  while (running_threads() > 1 && waiting.seconds() < kLongestWait) {
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

}  // namespace rb
