#include "cli/console/tables.h"

#include <fmt/format.h>

#include <map>
#include <string>

#include "cli/console/output.h"
#include "core/text.h"
#include "machine/version.h"

namespace rb {
namespace {

// All that a driver's makers would ask for.
void print_trouble(const CheckRecord& check, const DeviceInfo& device) {
  const CheckOutcome& outcome = check.outcome;
  print_line("");
  print_line(fmt::format("{} {}", upper(name_of(outcome.status)), check.name),
             outcome.status == CheckStatus::failed ? Style::bad : Style::warning);
  print_wrapped("  what:      ", outcome.reason);
  if (!outcome.expected.empty()) print_line("  expected:  " + outcome.expected);
  if (!outcome.got.empty()) print_line("  got:       " + outcome.got);
  print_line(fmt::format("  device:    {} ({})", device.name, device.vendor));
  print_line("  driver:    " + device.driver);
  print_line(fmt::format("  program:   reducebench {} ({})", kBuild.version, kBuild.commit));
  print_line("  reproduce: " + check.reproduce);
}

}  // namespace

void print_checks(const std::vector<CheckRecord>& checks, const DeviceInfo& device) {
  std::map<CheckStatus, int> counts;
  std::map<std::string, int> skips;
  for (const CheckRecord& check : checks) {
    if (check.device != device.id) continue;
    ++counts[check.outcome.status];
    if (check.outcome.status == CheckStatus::skipped) {
      ++skips[check.outcome.reason];
    } else if (check.outcome.status != CheckStatus::passed) {
      print_trouble(check, device);
    }
  }
  if (counts.empty()) return;
  print_heading(fmt::format("{}  {}", device.id, device.name));
  print_line(fmt::format("  {} passed, {} failed, {} known to fail, {} warnings, {} skipped",
                         counts[CheckStatus::passed], counts[CheckStatus::failed],
                         counts[CheckStatus::known_failure], counts[CheckStatus::warning],
                         counts[CheckStatus::skipped]),
             counts[CheckStatus::failed] > 0 ? Style::bad : Style::good);
  for (const auto& [reason, count] : skips)
    print_wrapped(fmt::format("  {} skipped: ", count), reason);
}

}  // namespace rb
