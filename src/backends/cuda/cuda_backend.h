#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/device.h"

struct CUstream_st;

namespace rb {

struct CudaSurvey {
  std::vector<DeviceInfo> devices;              // "cuda:0", "cuda:1", ...
  std::string why_none;                         // the cause and the fix, if there is no device
  std::map<std::string, std::string> unusable;  // the same for each GPU left out, by its id
};

CudaSurvey survey_cuda();

// With a stream of its own, in the GPU's primary context.
std::shared_ptr<Device> open_cuda(std::size_t index);
// In the stream's own context or, given an index, in the primary context of that GPU.
std::shared_ptr<Device> adopt_cuda(CUstream_st* stream, std::optional<std::size_t> index = {});

// Why the GPU with this UUID has lowered its clocks, if NVML is there and says that it has.
std::optional<std::string> nvidia_throttling(const std::string& uuid);

}  // namespace rb
