#pragma once

#include <vector>

#include "core/device.h"
#include "machine/missing_devices.h"

namespace rb {

struct Survey {
  std::vector<DeviceInfo> devices;
  std::vector<Finding> findings;  // why a device that one would expect is missing
};

// This loads drivers, so only the worker calls it. What is missing from OpenCL is judged with
// the devices of the back ends `before` it in view.
Survey survey_backend(Backend backend, const std::vector<DeviceInfo>& before);

}  // namespace rb
