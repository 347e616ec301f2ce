#pragma once

#include <memory>
#include <string>
#include <vector>

#include "suite/catalogue.h"
#include "suite/lab/arena.h"
#include "suite/lab/budget.h"
#include "suite/lab/inputs.h"
#include "suite/record.h"

namespace rb {

struct GroupReport {
  std::vector<Outcome> outcomes;  // in the order of the cases
  std::vector<std::string> warnings;
};

// One open device, and all that is done on it. A failing driver is thrown as DeviceError; the
// heartbeat then says which case was running.
class Lab {
 public:
  Lab(std::unique_ptr<Device> device, Heartbeat& heartbeat);

  [[nodiscard]] Arena& arena() { return arena_; }

  // Input, oracle, prepare, verify and, if the settings say so, time.
  GroupReport run(const Group& group, const Catalogue& catalogue, const Settings& settings,
                  const Calibration& calibration);

 private:
  std::unique_ptr<Device> device_;
  Arena arena_;
  Inputs inputs_;
  Forecaster forecaster_;
};

}  // namespace rb
