#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/device.h"

namespace rb {

struct OpenclSurvey {
  std::vector<DeviceInfo> devices;  // "opencl:0", "opencl:1", ... in the loader's order
  std::vector<std::string> platforms_without_devices;
};

OpenclSurvey survey_opencl();

// `device` is one of those that survey_opencl() found.
std::unique_ptr<Device> open_opencl(const DeviceInfo& device);

}  // namespace rb
