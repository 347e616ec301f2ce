#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "cases/record.h"
#include "worker/messages.h"
#include "worker/worker.h"

namespace rb {

// The devices of these back ends. A driver that crashes costs its back end, and becomes a finding.
Survey survey_devices(Worker& worker, const std::vector<Backend>& backends = {
                                          Backend::host, Backend::cuda, Backend::opencl});

// Takes groups through the worker, so that a crash or a hang costs one case.
class Runner {
 public:
  Runner(Worker& worker, Settings settings) : worker_(worker), settings_(std::move(settings)) {}

  // One record for each case. Throws Interrupted.
  std::vector<Record> run(const DeviceInfo& device, const CaseGroup& group);

  // Times on this device with no ceiling measured, and on its event timer too if `device_clock`.
  void skip_calibration(const std::string& device, bool device_clock) {
    calibrations_[device] = {.device_clock = device_clock};
  }

  // Of each device that has been timed, by id.
  [[nodiscard]] const std::map<std::string, Calibration>& calibrations() const {
    return calibrations_;
  }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  // The name of the case at a place in the group being run, as the worker counts them.
  [[nodiscard]] std::string running(int place) const;

 private:
  Calibration calibration_of(const DeviceInfo& device);
  void run_together(const DeviceInfo& device, std::vector<Record*> pending);

  Worker& worker_;
  Settings settings_;
  std::map<std::string, Calibration> calibrations_;
  std::vector<std::string> warnings_;
  CaseGroup sent_;
};

}  // namespace rb
