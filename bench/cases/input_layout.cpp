#include "cases/input_layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"

namespace rb {
namespace {

constexpr std::uint64_t kSmallestGap = 128;
constexpr std::uint64_t kSmallestColdSpan = 256 << 20;

std::uint64_t aligned(std::uint64_t bytes) {
  return ceil_div(bytes, kArrayAlignment) * kArrayAlignment;
}

}  // namespace

InputLayout::InputLayout(const Problem& problem, std::uint64_t span_bytes)
    : array_bytes(aligned(problem.extent() * info(problem.type).bytes + kSmallestGap)) {
  if (!problem.is_whole()) {
    offsets_bytes = aligned(problem.offsets_bytes());
    margin_bytes = std::min(aligned(problem.output_bytes() / 16 + 1), kGuardBytes);
    framed_bytes = aligned(problem.output_bytes()) + 2 * margin_bytes;
    before_x = offsets_bytes + framed_bytes + aligned(kSmallestGap);
  }
  copy_bytes = before_x + array_bytes * info(problem.op).inputs();
  copies = std::max<std::uint64_t>(ceil_div(span_bytes, copy_bytes), 1);
}

std::uint64_t room_on(const DeviceInfo& device) {
  // The rest is for scratch, the driver and the program itself.
  return std::min(device.limits.max_allocation_bytes, device.limits.memory_bytes / 100 * 85);
}

std::optional<std::string> why_no_room(const DeviceInfo& device, std::uint64_t bytes) {
  if (bytes <= room_on(device)) return std::nullopt;
  return fmt::format("the input needs {} and {} has room for {}: choose a smaller --size",
                     format_bytes(bytes), device.id, format_bytes(room_on(device)));
}

std::uint64_t cold_span(const DeviceInfo& device) {
  // Whole copies may overshoot the span by as much again.
  return std::min(std::max(kSmallestColdSpan, 4 * device.limits.cache_bytes), room_on(device) / 2);
}

}  // namespace rb
