#include "measure/ceiling.h"

#include <fmt/format.h>

#include <algorithm>

#include "catalogue/catalogue.h"
#include "core/text.h"
#include "machine/load.h"
#include "measure/probes.h"
#include "measure/timing.h"

namespace rb {
namespace {

// A CPU's ceiling drifts, so it is timed anew beside inputs large enough to come near it: its best
// shape from the first of these sizes, and every shape from the second.
constexpr std::uint64_t kNearCeiling = 4 << 20;
constexpr std::uint64_t kAtCeiling = 128 << 20;
constexpr double kNoise = 0.1;

ReadProbes probe_same_bytes(InputBuffer& buffer, const Params& shape, std::vector<Timed>& entries) {
  const auto next_input = [&buffer] {
    buffer.next_copy();
    return buffer.bytes_of_copy();
  };
  return {buffer, {shape}, buffer.problem().bytes(), next_input, entries};
}

// Poisoning the outputs leaves a cache full of them. Among many copies they are gone by their next
// turn. Among few, the next call would find them there, or pay for writing them back.
bool needs_eviction(const InputBuffer& buffer) {
  const Problem& problem = buffer.problem();
  return buffer.layout().copies <= 4 && problem.output_bytes() > problem.element_bytes() / 1024 &&
         !problem.is_whole();
}

// Whether even the slowest repetition beat the ceiling by more than noise explains.
bool beats_ceiling(const Outcome& outcome) {
  const auto slowest = std::ranges::max(outcome.repetitions, {}, &Repetition::wall);
  return outcome.ceiling_fraction.value_or(0) * *outcome.seconds / slowest.wall > 1 + kNoise;
}

}  // namespace

Calibration calibrate(InputBuffer& buffer) {
  const DeviceInfo& device = buffer.device().info();
  Calibration calibration;
  calibration.device_clock = has_sound_event_timer(buffer);

  fill_for_reading(buffer, ceiling_span(device));
  std::vector<Timed> entries;
  const ReadProbes probes = probe_whole_buffer(buffer, probe_shapes(device), entries);
  const LoadMeter meter;
  time_interleaved(entries, {}, calibration.device_clock);
  calibration.disturbed = disturbs(meter.cores(), device);
  if (const Outcome* best = probes.best(calibration.device_clock)) {
    calibration.bytes_per_second = *probes.bytes_per_second(calibration.device_clock);
    calibration.shape = best->params;
  }
  return calibration;
}

std::vector<std::string> time_beside_ceiling(InputBuffer& buffer, Verifier& verifier,
                                             const PreparedCases& cases, const Workload& workload,
                                             const Settings& settings,
                                             const Calibration& calibration) {
  const DeviceInfo& device = buffer.device().info();
  const std::uint64_t bytes = workload.bytes();
  const bool cold = workload.cold;
  const bool calibrated = calibration.bytes_per_second > 0;
  std::optional<PreparedCase> evictor;
  if (cold && calibrated && needs_eviction(buffer)) {
    const Problem elements = reading(buffer.problem().element_bytes());
    evictor.emplace(Subject{read_probe(device.backend), calibration.shape, elements}, buffer);
  }
  const auto next_input = [&] {
    if (evictor && evictor->can_run()) evictor->call(buffer.elements_of_copy());
    return buffer.next_copy();
  };
  std::vector<Timed> entries;
  for (PreparedCase* prepared : cases) {
    if (!prepared->outcome.stands()) continue;
    entries.push_back({prepared, next_input,
                       [&verifier, prepared](Value answer) { verifier.judge(*prepared, answer); }});
  }
  if (entries.empty()) return {};

  ReadProbes reference;
  ReadProbes fresh_ceiling;
  if (calibrated) reference = probe_same_bytes(buffer, calibration.shape, entries);
  if (calibrated && cold && device.is_cpu() && bytes >= kNearCeiling) {
    fresh_ceiling = probe_whole_buffer(
        buffer, bytes >= kAtCeiling ? probe_shapes(device) : std::vector{calibration.shape},
        entries);
  }
  const LoadMeter meter;
  time_interleaved(entries, settings, calibration.device_clock);
  const double load = meter.cores();

  std::vector<std::string> warnings;
  if (const auto cause = buffer.device().throttling()) {
    warnings.push_back(fmt::format("{} ran below its normal speed: {}", device.id, *cause));
  }
  verifier.conclude();
  const double ceiling = fresh_ceiling.bytes_per_second(calibration.device_clock)
                             .value_or(calibration.bytes_per_second);
  for (PreparedCase* prepared : cases) {
    Outcome& outcome = prepared->outcome;
    if (!outcome.seconds) continue;
    outcome.load = load;
    outcome.disturbed = disturbs(load, device);
    if (!calibrated) continue;
    if (const Outcome* best = reference.best(false)) outcome.reference_seconds = best->seconds;
    outcome.ceiling_bytes_per_second = ceiling;
    const auto seconds = outcome.seconds_on(calibration.device_clock);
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
