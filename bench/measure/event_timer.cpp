
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "catalogue/catalogue.h"
#include "core/names.h"
#include "machine/stopwatch.h"
#include "measure/prepared_case.h"
#include "measure/probes.h"

namespace rb {
namespace {

// A launch and a read-back, at tens of microseconds, are small beside this.
constexpr double kComparableSeconds = 0.002;

// The wall clock also sees the gate and the submission.
bool clocks_agree(double ratio) { return ratio > 0.3 && ratio < 1.05; }

// Device time over wall time for a call long enough that they should agree; empty with no clock.
std::optional<double> device_clock_ratio(InputBuffer& buffer) {
  const DeviceInfo& device = buffer.device().info();
  if (device.backend == Backend::host) return std::nullopt;
  const std::uint64_t most = ceiling_span(device);
  for (std::uint64_t bytes = std::min<std::uint64_t>(most, 64 << 10);;
       bytes = std::min(most, 8 * bytes)) {
    fill_for_reading(buffer, bytes);
    PreparedCase probe({read_probe(device.backend), {}, reading(bytes)}, buffer);
    if (!probe.can_run()) throw DeviceError(probe.outcome.reason);
    probe.call(buffer.all_copies());
    if (probe.call(buffer.all_copies()).seconds < kComparableSeconds && bytes < most) continue;

    // Both clocks time the same call, so noise cannot part them; the closest of a few counts.
    std::optional<double> closest;
    for (int attempt = 0; attempt < 20 && !(closest && clocks_agree(*closest)); ++attempt) {
      const Stopwatch wall;
      const auto seconds = probe.call_on_device_clock(buffer.all_copies()).second;
      if (!seconds) return std::nullopt;
      const double ratio = *seconds / wall.seconds();
      if (!closest || std::abs(ratio - 1) < std::abs(*closest - 1)) closest = ratio;
    }
    return closest;
  }
}

}  // namespace

bool has_sound_event_timer(InputBuffer& buffer) {
  return clocks_agree(device_clock_ratio(buffer).value_or(0));
}

CheckOutcome check_event_timer(InputBuffer& buffer) {
  const auto ratio = device_clock_ratio(buffer);
  if (ratio && clocks_agree(*ratio)) return {};
  return {CheckStatus::warning,
          "the event timer disagrees with the wall clock, so no device times are reported",
          "about 1 times the wall time",
          ratio ? fmt::format("{:.3g} times the wall time", *ratio) : "no event times"};
}

}  // namespace rb
