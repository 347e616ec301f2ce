#include "worker/survey.h"

#include <filesystem>

#include "backends/cuda/cuda_backend.h"
#include "backends/host/host.h"
#include "backends/opencl/opencl.h"

namespace rb {

Survey survey_backend(Backend backend, const std::vector<DeviceInfo>& before) {
  if (backend == Backend::host) return {{describe_host()}, {}};
  if (backend == Backend::cuda) {
    CudaSurvey cuda = survey_cuda();
    std::error_code ignored;
    const bool has_nvidia_gpu = std::filesystem::exists("/dev/nvidiactl", ignored);
    if (!cuda.devices.empty() || !has_nvidia_gpu) return {cuda.devices, {}};
    return {{}, {{"NVIDIA's GPU is not available through CUDA", cuda.why_none, true}}};
  }
  const OpenclSurvey opencl = survey_opencl();
  std::vector<DeviceInfo> all = before;
  all.insert(all.end(), opencl.devices.begin(), opencl.devices.end());
  return {opencl.devices, explain_missing_devices(all, opencl.platforms_without_devices)};
}

}  // namespace rb
