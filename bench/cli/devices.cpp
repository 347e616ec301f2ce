#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.h"
#include "cli/console/output.h"
#include "core/text.h"
#include "worker/runner.h"

namespace rb {
namespace {

void print_device(const DeviceInfo& device) {
  const Limits& limits = device.limits;
  const auto field = [](const char* name, const std::string& text) {
    print_wrapped(fmt::format("  {:<10}", name), text);
  };
  print_line(fmt::format("{}  {}", device.id, device.name), Style::bold);
  field("kind",
        fmt::format("{}, {}; physical id {}", device.kind, device.vendor, device.physical_id));
  field("driver", device.driver);
  field("compute", device.backend == Backend::host
                       ? fmt::format("{} threads", limits.compute_units)
                       : fmt::format("{} units; groups of up to {} items, with {} of local memory",
                                     limits.compute_units, limits.max_group_size,
                                     format_bytes(limits.local_memory_bytes)));
  field("memory",
        fmt::format("{}; {} in one allocation; {} of cache", format_bytes(limits.memory_bytes),
                    format_bytes(limits.max_allocation_bytes), format_bytes(limits.cache_bytes)));
  if (!device.features.empty())
    field("features", fmt::format("{}", fmt::join(device.features, ", ")));
  print_line("");
}

}  // namespace

ExitStatus devices_command(const Options& /*options*/) {
  Worker worker({});
  const Survey survey = survey_devices(worker);
  for (const DeviceInfo& device : survey.devices) print_device(device);
  for (const Finding& finding : survey.findings) {
    print_wrapped("Missing: ", finding.cause, finding.hides_gpu ? Style::warning : Style::plain);
    print_line("    fix: " + finding.fix);
  }
  return kFine;
}

}  // namespace rb
