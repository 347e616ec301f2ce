#include "measure/budget.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "inputs/computed.h"
#include "inputs/segments.h"

namespace rb {
namespace {

// Up to here every strategy is simply run.
constexpr std::uint64_t kAlwaysAffordable = 1 << 12;
// Only a call this long says much about a larger one: in a shorter, launching is most of the time.
constexpr double kTellingSeconds = 0.005;

// Segments that each stand for several, so that a giant keeps its share of the elements.
Subject with_fewer_segments(Subject subject, std::uint64_t factor) {
  const Problem whole = subject.problem;
  const Type type = subject.offsets->type();
  const std::uint64_t count = ceil_div(whole.outputs(), factor);
  const Filler<std::uint64_t> fill = [=, all = subject.offsets](std::uint64_t first, auto cuts) {
    for (std::uint64_t& cut : cuts)
      cut = offset_at(*all, std::min(first++ * factor, whole.outputs())) / factor;
  };
  subject.problem.geometry = Geometry::segments(whole.n() / factor, count, type);
  subject.offsets = computed(type, count + 1, fill);
  return subject;
}

// The same form with about n elements. Only its largest extent shrinks, so that the time does too.
Subject shrunk(Subject subject, std::uint64_t n) {
  Problem& problem = subject.problem;
  if (problem.is_whole()) return subject.resized(n);
  const std::uint64_t factor = std::max<std::uint64_t>(problem.n() / n, 1);
  if (problem.form() == Form::segments) return with_fewer_segments(subject, factor);
  std::vector extents = {problem.outputs() / problem.width(), problem.length(), problem.width()};
  std::uint64_t& largest = *std::ranges::max_element(extents);
  largest = std::max<std::uint64_t>(largest / factor, 2);
  problem.geometry = Geometry::over(extents, {1}, {}, problem.offset());
  return subject;
}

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
    const Subject smaller = shrunk(subject, std::max(kAlwaysAffordable, 4 * sample.n));
    buffer.load(smaller.problem, {sources.x, sources.y, smaller.offsets});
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
  // One shape says little about another.
  const std::string geometry =
      problem.is_whole() ? std::to_string(problem.stride())
                         : fmt::format("{} {} {} {}", name_of(problem.form()), problem.outputs(),
                                       problem.length(), problem.width());
  return samples_[fmt::format("{} {} {} {} {}", subject.strategy.info().name, info(problem.op).name,
                              info(problem.type).name, geometry, subject.params)];
}

}  // namespace rb
