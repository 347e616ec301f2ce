// What the author of a kernel should know besides its verdict.
#pragma once

#include <map>
#include <string>

#include "cli/session.h"
#include "export/exporter.h"

namespace rb {

// A line to follow the reason why a kernel is wrong, if the driver is known to miscompile kernels.
std::string doubt_of_driver(const DeviceInfo& device, const KernelFile& kernel,
                            StrategyCheck check);

class KernelAdvisor {
 public:
  explicit KernelAdvisor(Session& session) : session_(session) {}

  // Adds caveats, or a doubt of the driver, to the case of a user's kernel or function. Throws
  // Interrupted.
  void advise(Record& record);

  // An exported program takes its n when it runs, so this verifies a user's kernel at other sizes,
  // and warns of those that the program must refuse.
  SizeLimit verified_sizes(const Record& winner, Settings settings);

 private:
  Words find_caveats(const DeviceInfo& device, StrategyCheck check);

  Session& session_;
  std::map<std::string, Words> caveats_;  // by device and check, since every size has the same
};

}  // namespace rb
