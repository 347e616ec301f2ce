#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/device.h"
#include "suite/machine/missing_devices.h"

namespace rb {

struct Survey {
  std::vector<DeviceInfo> devices;
  std::vector<Finding> findings;  // why a device that one would expect is missing
};

// These load drivers, so only the worker calls them. What is missing from OpenCL is judged with
// the devices of the back ends `before` it in view.
Survey survey_backend(Backend backend, const std::vector<DeviceInfo>& before);
std::unique_ptr<Device> open_device(const DeviceInfo& device);

// Throws DeviceError if there is none with that id.
const DeviceInfo& device_by_id(const std::vector<DeviceInfo>& devices, const std::string& id);

}  // namespace rb
