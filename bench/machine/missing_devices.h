#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/device.h"

namespace rb {

// Why a device that a user would expect is not there. Each text is one line without a full stop.
struct Finding {
  std::string cause;
  std::string fix;
  bool hides_gpu = false;  // a run would silently miss a GPU
};

// Compares the devices that were found with the machine's hardware and registered OpenCL drivers.
// It loads those drivers, so it belongs in the worker. `root` lets tests stand in for /sys, /dev
// and /etc.
std::vector<Finding> explain_missing_devices(
    const std::vector<DeviceInfo>& found, const std::vector<std::string>& platforms_without_devices,
    const std::filesystem::path& root = "/");

}  // namespace rb
