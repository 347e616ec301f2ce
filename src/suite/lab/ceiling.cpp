#include "suite/lab/ceiling.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "data/generator.h"
#include "suite/catalogue.h"
#include "suite/stopwatch.h"

namespace rb {
namespace {

// On a fast GPU, starting and ending a kernel costs a thousandth of reading this much.
constexpr std::uint64_t kGpuSpan = std::uint64_t{4} << 30;
constexpr std::uint64_t kSeedBytes = 4 << 20;
// A launch and a read-back, at tens of microseconds, are small beside this.
constexpr double kComparableSeconds = 0.002;

Problem reading(std::uint64_t bytes) { return {Op::bit_xor, Type::u32, bytes / 4}; }

std::optional<double> seconds_of(const Outcome& outcome, bool device_clock) {
  return device_clock ? outcome.device_seconds : outcome.seconds;
}

// Random bits: some hardware moves zeros faster than data.
void fill(Arena& arena, std::uint64_t bytes) {
  const Problem seed = reading(std::min(bytes, kSeedBytes));
  arena.reserve(Layout(seed, bytes).total_bytes());
  arena.load(seed, generate(Distribution::uniform, seed, 1));
  arena.replicate(bytes);
}

std::uint64_t ceiling_span(const DeviceInfo& device) {
  if (device.shares_host_memory()) return cold_span(device);
  return std::max(cold_span(device), std::min(kGpuSpan, room_on(device) / 4));
}

}  // namespace

ReadProbes::ReadProbes(Arena& arena, const std::vector<Params>& shapes, std::uint64_t bytes,
                       const NextInput& next_input, std::vector<Timed>& entries)
    : bytes_(bytes) {
  const StrategyPtr probe = read_probe(arena.device().info().backend);
  for (const Params& shape : shapes) {
    Contender& contender = contenders_.emplace_back(*probe, shape, reading(bytes), arena);
    if (contender.can_run()) entries.push_back({&contender, next_input, {}});
  }
}

const Outcome* ReadProbes::best(bool device_clock) const {
  const Outcome* best = nullptr;
  for (const Contender& contender : contenders_) {
    const auto seconds = seconds_of(contender.outcome, device_clock);
    if (seconds > 0 && (best == nullptr || seconds < seconds_of(*best, device_clock))) {
      best = &contender.outcome;
    }
  }
  return best;
}

std::optional<double> ReadProbes::bytes_per_second(bool device_clock) const {
  const Outcome* fastest = best(device_clock);
  if (fastest == nullptr) return std::nullopt;
  return static_cast<double>(bytes_) / *seconds_of(*fastest, device_clock);
}

std::vector<Params> probe_shapes(const DeviceInfo& device) {
  const Parameter form =
      read_probe(device.backend)->parameters(reading(kSeedBytes), device, {}).front();
  std::vector<Params> shapes;
  shapes.reserve(form.candidates.size());
  for (const auto& value : form.candidates) shapes.push_back({{form.name, value}});
  return shapes;
}

ReadProbes probe_whole_arena(Arena& arena, const std::vector<Params>& shapes,
                             std::vector<Timed>& entries) {
  const Layout& layout = arena.layout();
  const std::uint64_t start = layout.start_of(0) / 4;
  const Input whole{arena.first_copy().buffer, start, start};
  return {arena, shapes, layout.copies * layout.copy_bytes, [whole] { return whole; }, entries};
}

std::optional<double> device_clock_ratio(Arena& arena) {
  const DeviceInfo& device = arena.device().info();
  if (device.backend == Backend::host) return std::nullopt;
  const std::uint64_t most = ceiling_span(device);
  for (std::uint64_t bytes = std::min<std::uint64_t>(most, 64 << 10);;
       bytes = std::min(most, 8 * bytes)) {
    fill(arena, bytes);
    Contender probe(*read_probe(device.backend), {}, reading(bytes), arena);
    if (!probe.can_run()) throw DeviceError(probe.outcome.reason);
    probe.call(arena.first_copy());
    if (probe.call(arena.first_copy()).seconds < kComparableSeconds && bytes < most) continue;

    // Both clocks time the same call, so noise cannot part them; the closest of a few counts.
    std::optional<double> closest;
    for (int attempt = 0; attempt < 20 && !(closest && clocks_agree(*closest)); ++attempt) {
      const Stopwatch wall;
      const auto seconds = probe.call_on_device_clock(arena.first_copy()).second;
      if (!seconds) return std::nullopt;
      const double ratio = *seconds / wall.seconds();
      if (!closest || std::abs(ratio - 1) < std::abs(*closest - 1)) closest = ratio;
    }
    return closest;
  }
}

// The wall clock also sees the gate and the submission.
bool clocks_agree(double ratio) { return ratio > 0.3 && ratio < 1.05; }

Calibration calibrate(Arena& arena) {
  const DeviceInfo& device = arena.device().info();
  Calibration calibration;
  calibration.device_clock = clocks_agree(device_clock_ratio(arena).value_or(0));

  fill(arena, ceiling_span(device));
  std::vector<Timed> entries;
  const ReadProbes probes = probe_whole_arena(arena, probe_shapes(device), entries);
  time_interleaved(entries, {}, calibration.device_clock);
  if (const Outcome* best = probes.best(calibration.device_clock)) {
    calibration.bytes_per_second = *probes.bytes_per_second(calibration.device_clock);
    calibration.shape = best->params;
  }
  return calibration;
}

}  // namespace rb
