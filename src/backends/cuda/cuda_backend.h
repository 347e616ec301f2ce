#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/device.h"

namespace rb {

struct CudaSurvey {
  std::vector<DeviceInfo> devices;  // "cuda:0", "cuda:1", ...
  std::string why_none;             // the cause and the fix, if there is no device
};

CudaSurvey survey_cuda();

// `device` is one of those that survey_cuda() found.
std::unique_ptr<Device> open_cuda(const DeviceInfo& device);

}  // namespace rb
