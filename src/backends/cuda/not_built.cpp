#include "backends/cuda/cuda_backend.h"
#include "core/names.h"

namespace rb {

CudaSurvey survey_cuda() {
  return {{}, "this build has no CUDA back end: install the CUDA toolkit and rebuild"};
}

std::shared_ptr<Device> open_cuda(std::size_t /*index*/) {
  throw DeviceError(survey_cuda().why_none);
}

std::shared_ptr<Device> adopt_cuda(CUstream_st* /*stream*/, std::optional<std::size_t> /*index*/) {
  return open_cuda(0);
}

}  // namespace rb
