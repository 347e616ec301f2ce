#include "api/tuning.h"

#include <fmt/format.h>

#include <atomic>

#include "api/tuning_json.h"
#include "core/float_mode.h"
#include "core/hash.h"
#include "core/text.h"

namespace rb {
namespace {

// The files that were loaded, the latest first. They are never freed, so that reading them takes no
// lock, which a fork could leave held.
struct Loaded {
  std::vector<Tuning> winners;
  const Loaded* earlier;
};
std::atomic<const Loaded*> latest_loaded = nullptr;

TuningKey key_of(const TuningSubject& subject) {
  const auto& [strategy, problem, device, fixed, cold] = subject;
  return {std::string(name_of(device.backend)),
          device.name,
          strategy.info().name,
          std::string(info(problem.op).name),
          std::string(info(problem.type).name),
          format_count(size_class(problem.n())),
          static_cast<std::int64_t>(problem.stride()),
          cold ? "cold" : "warm",
          fixed,
          form_class(problem)};
}

// A power of 4 near what a form's parameters depend on most: the length of a row, the number of
// columns, or the mean length of a segment.
std::uint64_t extent_class(const Problem& problem) {
  const std::uint64_t extent = problem.form() == Form::columns
                                   ? problem.width()
                                   : problem.n() / std::max<std::uint64_t>(problem.outputs(), 1);
  std::uint64_t middle = 4;
  while (extent >= 2 * middle && middle < 1 << 20) middle *= 4;
  return middle;
}

// Every problem of a class has the same, so that they agree on whether its winner is stale.
Geometry typical_geometry(const Problem& problem) {
  const std::uint64_t n = size_class(problem.n());
  const std::uint64_t extent = extent_class(problem);
  const std::uint64_t count = std::max<std::uint64_t>(n / extent, 2);
  switch (problem.form()) {
    case Form::whole:
      return {n, static_cast<std::int64_t>(problem.stride())};
    case Form::segments:
      return Geometry::segments(n, count);
    case Form::general:
      return Geometry::over({2, n / 4, 2}, {0, 2});
    default:
      return Geometry::along({count, extent}, problem.form() == Form::rows ? 1 : 0);
  }
}

}  // namespace

std::uint64_t size_class(std::uint64_t n) {
  std::uint64_t middle = 1 << 12;
  while (n >= 4 * middle && middle < 1 << 28) middle *= 16;
  return middle;
}

std::string form_class(const Problem& problem) {
  const std::string_view form = name_of(problem.form());
  return problem.is_whole() ? std::string(form) : fmt::format("{}:{}", form, extent_class(problem));
}

Tuning TuningSubject::identify(const Params& params) const {
  const Problem typical{problem.op, problem.type, typical_geometry(problem)};
  return {key_of(*this), device.driver,
          digest_of(strategy.fingerprint(typical, device, joined(fixed, params))), params,
          problem.n()};
}

TuningSubject::Match TuningSubject::match(const std::vector<Tuning>& winners) const {
  const TuningKey key = key_of(*this);
  Match found;
  for (const Tuning& winner : winners) {
    if (winner.key != key) continue;
    try {
      found.stale = device.driver != winner.driver ||
                    identify(winner.params).kernel_digest != winner.kernel_digest;
      if (!found.stale && !strategy.refusal(problem, device, joined(fixed, winner.params))) {
        return {winner.params};
      }
    } catch (const Error&) {  // a value that the strategy no longer has
      found.stale = true;
    }
  }
  return found;
}

Params with_loaded_tuning(const Strategy& strategy, const Problem& problem,
                          const DeviceInfo& device, const Params& chosen) {
  for (const Loaded* file = latest_loaded; file != nullptr; file = file->earlier) {
    for (const bool cold : {true, false}) {
      const auto tuned =
          TuningSubject{strategy, problem, device, chosen, cold}.match(file->winners);
      if (tuned.params) return joined(chosen, *tuned.params);
    }
  }
  return chosen;
}

}  // namespace rb

void reducebench::load_tuning(const std::string& path) {
  const rb::DefaultFloatMode mode;
  const rb::TuningContent content = rb::read_tuning_file(path);
  if (!content.fault.empty()) throw UsageError(fmt::format("{}: {}", path, content.fault));
  auto* loaded = new rb::Loaded{rb::sound_entries(content), rb::latest_loaded};
  while (!rb::latest_loaded.compare_exchange_weak(loaded->earlier, loaded)) {
  }
}
