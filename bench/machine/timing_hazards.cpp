#include "machine/timing_hazards.h"

#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "core/machine.h"
#include "core/text.h"
#include "machine/statistics.h"
#include "machine/version.h"

namespace rb {
namespace {

// The load average lags by a minute, and so would blame the build that came just before. Its fourth
// field counts the threads that can run at this instant, ourselves among them.
double other_running_threads() {
  std::vector<double> samples;
  for (int k = 0; k < 9; ++k) {
    const auto fields = split(read_file("/proc/loadavg").value_or(""), ' ');
    if (fields.size() < 4) return 0;
    samples.push_back(parse_number<double>(split(fields[3], '/').front()).value_or(1) - 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return *median(samples);
}

}  // namespace

std::vector<std::string> timing_hazards() {
  std::vector<std::string> hazards;
  if (!kBuild.type.starts_with("Rel")) {
    hazards.push_back(fmt::format(
        "this is a {} build, so host times mean little: build it as Release", kBuild.type));
  }
  const double others = other_running_threads();
  if (others >= 1 && others >= std::thread::hardware_concurrency() / 4.0) {
    hazards.push_back(fmt::format(
        "the machine is busy ({} other running threads), so times will be noisy", others));
  }
  return hazards;
}

}  // namespace rb
