#pragma once

#include <memory>

#include "cases/input_cache.h"
#include "cases/record.h"
#include "catalogue/catalogue.h"
#include "measure/budget.h"
#include "measure/input_buffer.h"

namespace rb {

// One open device, and all that is done on it. A failing driver is thrown as DeviceError; the
// heartbeat then says which case was running.
class Harness {
 public:
  Harness(std::shared_ptr<Device> device, Heartbeat& heartbeat)
      : buffer_(std::move(device), heartbeat) {}

  [[nodiscard]] InputBuffer& buffer() { return buffer_; }

  // Input, oracle, prepare, verify and, if the settings say so, time.
  GroupReport run(const CaseGroup& group, const Catalogue& catalogue, const Settings& settings,
                  const Calibration& calibration);

 private:
  InputBuffer buffer_;
  InputCache inputs_;
  Forecaster forecaster_;
};

}  // namespace rb
