#include "measure/probes.h"

#include <algorithm>

#include "catalogue/catalogue.h"
#include "inputs/generator.h"

namespace rb {
namespace {

// On a fast GPU, starting and ending a kernel costs a thousandth of reading this much.
constexpr std::uint64_t kGpuSpan = std::uint64_t{4} << 30;
constexpr std::uint64_t kSeedBytes = 4 << 20;
}  // namespace

Problem reading(std::uint64_t bytes) { return {Op::bit_xor, Type::u32, bytes / 4}; }

// Random bits: some hardware moves zeros faster than data.
void fill_for_reading(InputBuffer& buffer, std::uint64_t bytes) {
  const Problem seed = reading(std::min(bytes, kSeedBytes));
  buffer.reserve(InputLayout(seed, bytes).total_bytes());
  buffer.load(seed, generate(Distribution::uniform, seed, 1));
  buffer.replicate(bytes);
}

std::uint64_t ceiling_span(const DeviceInfo& device) {
  if (device.shares_host_memory()) return cold_span(device);
  return std::max(cold_span(device), std::min(kGpuSpan, room_on(device) / 4));
}

ReadProbes::ReadProbes(InputBuffer& buffer, const std::vector<Params>& shapes, std::uint64_t bytes,
                       const NextInput& next_input, std::vector<Timed>& entries)
    : bytes_(bytes) {
  const Strategy& probe = read_probe(buffer.device().info().backend);
  for (const Params& shape : shapes) {
    PreparedCase& prepared = cases_.emplace_back(Subject{probe, shape, reading(bytes)}, buffer);
    if (prepared.can_run()) entries.push_back({&prepared, next_input, {}});
  }
}

const Outcome* ReadProbes::best(bool device_clock) const {
  const Outcome* best = nullptr;
  for (const PreparedCase& prepared : cases_) {
    const auto seconds = prepared.outcome.seconds_on(device_clock);
    if (seconds > 0 && (best == nullptr || seconds < best->seconds_on(device_clock))) {
      best = &prepared.outcome;
    }
  }
  return best;
}

std::optional<double> ReadProbes::bytes_per_second(bool device_clock) const {
  const Outcome* fastest = best(device_clock);
  if (fastest == nullptr) return std::nullopt;
  return static_cast<double>(bytes_) / *fastest->seconds_on(device_clock);
}

std::vector<Params> probe_shapes(const DeviceInfo& device) {
  auto parameters = read_probe(device.backend).parameters(reading(kSeedBytes), device, {});
  std::erase_if(parameters, [](const Parameter& parameter) { return parameter.name == "SHAPE"; });
  const Parameter& form = parameters.front();
  std::vector<Params> shapes;
  shapes.reserve(form.candidates.size());
  for (const auto& value : form.candidates) shapes.push_back({{form.name, value}});
  return shapes;
}

ReadProbes probe_whole_buffer(InputBuffer& buffer, const std::vector<Params>& shapes,
                              std::vector<Timed>& entries) {
  const Input all = buffer.all_copies();
  return {buffer, shapes, all.x.bytes, [all] { return all; }, entries};
}

}  // namespace rb
