#include "backends/cuda/cuda_backend.h"
#include "core/error.h"

namespace rb {

CudaSurvey survey_cuda() {
  return {{}, "this build has no CUDA back end: install the CUDA toolkit and rebuild"};
}

std::unique_ptr<Device> open_cuda(const DeviceInfo& /*device*/) {
  throw DeviceError(survey_cuda().why_none);
}

}  // namespace rb
