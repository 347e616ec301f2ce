#pragma once

#include <string>
#include <vector>

#include "catalogue/catalogue.h"
#include "select/pick.h"
#include "worker/messages.h"

namespace rb {

struct ScheduledCheck {
  std::string name;
  std::string device;
  Request request;
};

struct CheckSelection {
  bool full = false;      // every operator and type, not a covering sample
  bool small = false;     // no large inputs: for a simulator
  bool races = false;     // the strategies alone, under a race detector
  std::string inputs;     // one kind of them, or empty for all
  Words only;             // patterns; each is looked for among all checks
  FunctionForm function;  // of a user's function
};

// Of the selection, the strategies, operators, types and parameters count. Throws UsageError.
std::vector<ScheduledCheck> schedule_checks(const CheckSelection& checks,
                                            const Selection& selection,
                                            const std::vector<DeviceInfo>& devices,
                                            const Catalogue& catalogue);

// A pattern is a name, the first parts of one ("atomic/local"), or has * and ? as in a shell.
bool check_matches(const std::string& pattern, const std::string& name);

// The patterns of the checks that may fail without failing the run: one a line. Anything after it,
// and a line that starts with #, is a comment. With no path there are none. Throws UsageError.
Words read_known_failures(const std::string& path);

}  // namespace rb
