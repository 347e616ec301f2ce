#include "suite/lab/race.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "suite/lab/probes.h"
#include "suite/lab/timing.h"

namespace rb {
namespace {

// A CPU's ceiling drifts, so it is timed anew beside inputs large enough to come near it: its best
// shape from the first of these sizes, and every shape from the second.
constexpr std::uint64_t kNearCeiling = 4 << 20;
constexpr std::uint64_t kAtCeiling = 128 << 20;
constexpr double kNoise = 0.1;

ReadProbes probe_same_bytes(Arena& arena, const Params& shape, std::vector<Timed>& entries) {
  const std::uint64_t element = info(arena.problem().type).bytes;
  const auto next_input = [&arena, element] {
    const Input copy = arena.next_copy();
    return Input{copy.buffer, copy.x * element / 4, copy.x * element / 4};
  };
  return {arena, {shape}, arena.problem().bytes(), next_input, entries};
}

// Whether even the slowest repetition beat the ceiling by more than noise explains.
bool beats_ceiling(const Outcome& outcome) {
  const auto slowest = std::ranges::max(outcome.repetitions, {}, &Repetition::wall);
  return outcome.ceiling_fraction.value_or(0) * *outcome.seconds / slowest.wall > 1 + kNoise;
}

}  // namespace

std::vector<std::string> race(Arena& arena, Referee& referee, const Contenders& contenders,
                              bool cold, const Settings& settings, const Calibration& calibration) {
  std::vector<Timed> entries;
  for (Contender* contender : contenders) {
    if (!contender->outcome.stands()) continue;
    entries.push_back({contender, [&arena] { return arena.next_copy(); },
                       [&referee, contender](Value answer) { referee.judge(*contender, answer); }});
  }
  if (entries.empty()) return {};

  const DeviceInfo& device = arena.device().info();
  const std::uint64_t bytes = arena.problem().bytes();
  const bool calibrated = calibration.bytes_per_second > 0;
  ReadProbes reference;
  ReadProbes fresh_ceiling;
  if (calibrated) reference = probe_same_bytes(arena, calibration.shape, entries);
  if (calibrated && cold && device.is_cpu() && bytes >= kNearCeiling) {
    fresh_ceiling = probe_whole_arena(
        arena, bytes >= kAtCeiling ? probe_shapes(device) : std::vector{calibration.shape},
        entries);
  }
  time_interleaved(entries, settings, calibration.device_clock);

  std::vector<std::string> warnings;
  if (const auto cause = arena.device().throttling()) {
    warnings.push_back(fmt::format("{} ran below its normal speed: {}", device.id, *cause));
  }
  const double ceiling = fresh_ceiling.bytes_per_second(calibration.device_clock)
                             .value_or(calibration.bytes_per_second);
  for (Contender* contender : contenders) {
    Outcome& outcome = contender->outcome;
    if (!outcome.seconds || !calibrated) continue;
    if (const Outcome* best = reference.best(false)) outcome.reference_seconds = best->seconds;
    outcome.ceiling_bytes_per_second = ceiling;
    const auto seconds = calibration.device_clock ? outcome.device_seconds : outcome.seconds;
    if (seconds > 0) outcome.ceiling_fraction = static_cast<double>(bytes) / *seconds / ceiling;
    if (cold && beats_ceiling(outcome)) {
      warnings.push_back(fmt::format(
          "{} read {} of cold input faster than its ceiling: one of the two timings is off",
          device.id, format_bytes(bytes)));
    }
  }
  return warnings;
}

}  // namespace rb
