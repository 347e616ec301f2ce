#include <fmt/format.h>

#include <array>
#include <bit>

#include "backends/cuda/cuda_backend.h"
#include "backends/cuda/cuda_device.h"
#include "backends/cuda/driver.h"
#include "backends/cuda/nvrtc_compiler.h"
#include "core/names.h"
#include "core/text.h"

namespace rb {
namespace {

// A CUdevice is its own index.
DeviceInfo describe(CUdevice device) {
  const auto attribute = [&](CUdevice_attribute which) -> std::uint64_t {
    return cuda_attribute(device, which);
  };
  std::array<char, 256> name{};
  RB_CUDA(cuDeviceGetName, name.data(), name.size() - 1, device);
  CUuuid uuid{};
  RB_CUDA(cuDeviceGetUuid, &uuid, device);
  std::size_t memory = 0;
  RB_CUDA(cuDeviceTotalMem, &memory, device);
  int version = 0;
  RB_CUDA(cuDriverGetVersion, &version);

  DeviceInfo info{
      .id = fmt::format("cuda:{}", device),
      .backend = Backend::cuda,
      .kind = "gpu",
      .name = name.data(),
      .physical_id = format_uuid(std::bit_cast<std::array<std::uint8_t, 16>>(uuid)),
      .vendor = "NVIDIA Corporation",
      .driver =
          fmt::format("CUDA {}.{}, NVRTC {}", version / 1000, version % 1000 / 10, nvrtc_version()),
      .limits = {.compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                 .max_group_size = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                 .memory_bytes = memory,
                 .max_allocation_bytes = memory,
                 .local_memory_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                 .cache_bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)},
      .features = nvidia_features(attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)),
  };
  info.features.insert({"atomics_64", "f32_subnormals", "f64"});
  return info;
}

CudaContext primary_context(CUdevice device) {
  CUcontext context = nullptr;
  RB_CUDA(cuDevicePrimaryCtxRetain, &context, device);
  return {context, [device](CUcontext) { cuda_driver().cuDevicePrimaryCtxRelease(device); }};
}

}  // namespace

CudaSurvey survey_cuda() {
  const char* fix = "install NVIDIA's driver";
  try {
    RB_CUDA(cuInit, 0);
    int count = 0;
    RB_CUDA(cuDeviceGetCount, &count);
    fix = "install the CUDA toolkit that this program was built with, or rebuild it";
    CudaSurvey survey;
    for (int index = 0; index < count; ++index) survey.devices.push_back(describe(index));
    if (count == 0) survey.why_none = "the driver shows no GPU: check CUDA_VISIBLE_DEVICES";
    return survey;
  } catch (const DeviceError& failure) {
    return {{}, fmt::format("{}: {}", failure.what(), fix)};
  }
}

std::shared_ptr<Device> open_cuda(std::size_t index) {
  const CudaSurvey survey = survey_cuda();
  if (index >= survey.devices.size()) {
    throw DeviceError(fmt::format(
        "there is no cuda:{}: {}", index,
        survey.devices.empty() ? survey.why_none : "the last is " + survey.devices.back().id));
  }
  const auto device = static_cast<CUdevice>(index);
  const CudaContext context = primary_context(device);
  return std::make_shared<CudaDevice>(device, survey.devices[index], context,
                                      new_cuda_stream(context));
}

std::shared_ptr<Device> adopt_cuda(CUstream stream) {
  RB_CUDA(cuInit, 0);
  CUcontext callers = nullptr;
  const CUresult status = cuda_driver().cuStreamGetCtx(stream, &callers);
  // A default stream has no context until the runtime's first call, which takes the first GPU's.
  if (status != CUDA_ERROR_INVALID_CONTEXT) check_cuda(status, "cuStreamGetCtx");
  const CudaContext context =
      callers != nullptr ? CudaContext(callers, [](CUcontext) {}) : primary_context(0);
  const ContextScope scope(context.get());
  CUdevice device = 0;
  RB_CUDA(cuCtxGetDevice, &device);
  return std::make_shared<CudaDevice>(device, describe(device), context,
                                      CudaStream(stream, [](CUstream) {}));
}

}  // namespace rb
