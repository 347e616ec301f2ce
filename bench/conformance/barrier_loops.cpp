#include <fmt/format.h>

#include <climits>
#include <numeric>

#include "conformance/check_program.h"
#include "conformance/device_checks.h"
#include "core/text.h"

namespace rb {
namespace {

CheckOutcome check_barrier_loop(KernelDevice& device, const std::string& loop) {
  constexpr std::uint32_t kGroups = 4;
  const std::uint32_t group_size = check_group_size(device.info());
  std::vector<std::uint32_t> numbers(kGroups * group_size);
  std::iota(numbers.begin(), numbers.end(), 1);
  DeviceVector x(device, numbers);
  DeviceVector sums(device, std::vector(kGroups, kPoisonWord));
  CheckProgram(device, "barrier_loops.cl", Type::u32, {})
      .launch(loop, kGroups, group_size, sums, x, kGroups * group_size);

  auto first = numbers.begin();
  for (const std::uint32_t got : sums.read()) {
    const std::uint32_t expected = std::reduce(first, first + group_size);
    first += group_size;
    if (got == expected) continue;
    const auto known = barrier_loop_fault(device.info());
    return {
        known ? CheckStatus::warning : CheckStatus::failed,
        "a work-group's sum through a loop with a barrier is wrong" + (known ? ": " + *known : ""),
        std::to_string(expected), std::to_string(got)};
  }
  return {};
}

}  // namespace

void add_barrier_loop_checks(std::vector<DeviceCheck>& checks) {
  for (const std::string loop : {"interleaved", "strided", "sequential"}) {
    checks.push_back({"barrier_loop/" + loop,
                      [loop](KernelDevice& device) { return check_barrier_loop(device, loop); }});
  }
}

std::optional<std::string> barrier_loop_fault(const DeviceInfo& device) {
  constexpr std::string_view kPocl = "Portable Computing Language ";
  constexpr int kLastFaulty = 6;
  if (!device.is_cpu() || !device.driver.starts_with(kPocl)) return std::nullopt;
  const std::string version = device.driver.substr(kPocl.size());
  if (parse_number<int>(split(version, '.').front()).value_or(INT_MAX) > kLastFaulty)
    return std::nullopt;
  return fmt::format("PoCL {} miscompiles some loops that hold a barrier, which is fixed in 7.1",
                     version);
}

}  // namespace rb
