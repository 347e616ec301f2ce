#include "measure/budget.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace rb {
namespace {

// Up to here every strategy is simply run.
constexpr std::uint64_t kAlwaysAffordable = 1 << 12;
// Only a call this long says much about a larger one: in a shorter, launching is most of the time.
constexpr double kTellingSeconds = 0.005;

}  // namespace

std::optional<double> Forecaster::excess(const Subject& subject, double budget,
                                         const Sources& sources, InputBuffer& buffer) {
  const std::uint64_t n = subject.problem.n();
  if (n <= kAlwaysAffordable) return std::nullopt;
  Sample& sample = largest_sample(subject);
  for (;;) {
    if (sample.n > 0) {
      const double predicted =
          sample.seconds * static_cast<double>(n) / static_cast<double>(sample.n);
      if (predicted <= budget) return std::nullopt;
      // A short extrapolation is sound; a long one only if it is far over.
      const bool telling =
          sample.seconds >= kTellingSeconds && (16 * sample.n >= n || predicted > 4 * budget);
      if (telling || 4 * sample.n >= n) return predicted;
    }
    const Subject smaller = subject.resized(std::max(kAlwaysAffordable, 4 * sample.n));
    buffer.load(smaller.problem, sources);
    PreparedCase probe(smaller, buffer);
    if (!probe.can_run()) return std::nullopt;
    // The first call may include compiling.
    const double first = probe.call(buffer.first_copy()).seconds;
    sample = {smaller.problem.n(), std::min(first, probe.call(buffer.first_copy()).seconds)};
  }
}

void Forecaster::remember(const Subject& subject, double seconds) {
  Sample& sample = largest_sample(subject);
  if (subject.problem.n() >= sample.n) sample = {subject.problem.n(), seconds};
}

Forecaster::Sample& Forecaster::largest_sample(const Subject& subject) {
  const Problem& problem = subject.problem;
  return samples_[fmt::format("{} {} {} {} {}", subject.strategy.info().name, info(problem.op).name,
                              info(problem.type).name, problem.stride(), subject.params)];
}

}  // namespace rb
