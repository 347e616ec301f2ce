#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/device.h"

struct _cl_command_queue;

namespace rb {

struct OpenclSurvey {
  std::vector<DeviceInfo> devices;  // "opencl:0", "opencl:1", ... in the loader's order
  std::vector<std::string> platforms_without_devices;
  std::map<std::string, std::string>
      unusable;  // the cause and the fix for each left out, by its id
};

// `root` lets tests stand in for /sys.
OpenclSurvey survey_opencl(const std::filesystem::path& root = "/");

// With a context and a queue of its own.
std::shared_ptr<Device> open_opencl(std::size_t index);
std::shared_ptr<Device> adopt_opencl(_cl_command_queue* queue);

// The size of the buffer that a view is of.
std::uint64_t opencl_buffer_bytes(const ArrayView& view);

}  // namespace rb
