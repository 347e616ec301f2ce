#include "suite/lab/probes.h"

#include <algorithm>

#include "data/generator.h"
#include "suite/catalogue.h"

namespace rb {
namespace {

// On a fast GPU, starting and ending a kernel costs a thousandth of reading this much.
constexpr std::uint64_t kGpuSpan = std::uint64_t{4} << 30;
constexpr std::uint64_t kSeedBytes = 4 << 20;
std::optional<double> seconds_of(const Outcome& outcome, bool device_clock) {
  return device_clock ? outcome.device_seconds : outcome.seconds;
}

}  // namespace

Problem reading(std::uint64_t bytes) { return {Op::bit_xor, Type::u32, bytes / 4}; }

// Random bits: some hardware moves zeros faster than data.
void fill_for_reading(Arena& arena, std::uint64_t bytes) {
  const Problem seed = reading(std::min(bytes, kSeedBytes));
  arena.reserve(Layout(seed, bytes).total_bytes());
  arena.load(seed, generate(Distribution::uniform, seed, 1));
  arena.replicate(bytes);
}

std::uint64_t ceiling_span(const DeviceInfo& device) {
  if (device.shares_host_memory()) return cold_span(device);
  return std::max(cold_span(device), std::min(kGpuSpan, room_on(device) / 4));
}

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

}  // namespace rb
