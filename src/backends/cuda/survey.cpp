#include <fmt/format.h>

#include <array>
#include <bit>
#include <utility>

#include "backends/cuda/cuda_backend.h"
#include "backends/cuda/cuda_device.h"
#include "backends/cuda/driver.h"
#include "backends/cuda/nvrtc_library.h"
#include "core/names.h"
#include "core/text.h"

namespace rb {
namespace {

// Starts the driver. Throws DeviceError with the cause and the fix, unless there is a GPU.
int count_gpus() {
  const CUresult status = cuda_driver().cuInit(0);
  if (status == CUDA_ERROR_STUB_LIBRARY) {
    throw DeviceError("libcuda.so.1 is the toolkit's stub: take its folder out of LD_LIBRARY_PATH");
  }
  if (status == CUDA_ERROR_SYSTEM_DRIVER_MISMATCH) {
    throw DeviceError(
        "libcuda.so.1 and the kernel's module differ in version: reboot, or "
        "reinstall NVIDIA's driver");
  }
  int count = 0;
  if (status != CUDA_ERROR_NO_DEVICE) {
    check_cuda(status, "cuInit");
    RB_CUDA(cuDeviceGetCount, &count);
  }
  if (count == 0) throw DeviceError("the driver shows no GPU: check CUDA_VISIBLE_DEVICES");
  return count;
}

// A CUdevice is its own index. Throws DeviceError if nothing here compiles for it.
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
  const int architecture = cuda_architecture(device);
  const CudaVersion nvrtc = nvrtc_for(architecture).version();

  DeviceInfo info{
      .id = fmt::format("cuda:{}", device),
      .backend = Backend::cuda,
      .kind = "gpu",
      .name = name.data(),
      .physical_id = format_uuid(std::bit_cast<std::array<std::uint8_t, 16>>(uuid)),
      .vendor = "NVIDIA Corporation",
      .driver = fmt::format("CUDA {}, NVRTC {}", cuda_driver_version().text(), nvrtc.text()),
      .limits = {.compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                 .max_group_size = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                 .memory_bytes = memory,
                 .max_allocation_bytes = memory,
                 .local_memory_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                 .cache_bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)},
      .features = nvidia_features(architecture / 10),
  };
  info.features.insert({"atomics_64", "f32_subnormals", "f64"});
  // kernels/dialect/ptx.h ties a load of CUDA 11.4 to this feature.
  if (nvrtc < CudaVersion{11, 4}) info.features.erase("warp_reduce");
  if (attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0) info.features.insert("unified_memory");
  return info;
}

DeviceInfo describe_chosen(std::size_t index) {
  try {
    const int count = count_gpus();
    if (std::cmp_less(index, count)) return describe(static_cast<CUdevice>(index));
    throw DeviceError(fmt::format("the last is cuda:{}", count - 1));
  } catch (const DeviceError& failure) {
    throw DeviceError(fmt::format("there is no cuda:{}: {}", index, failure.what()));
  }
}

CudaContext primary_context(CUdevice device) {
  CUcontext context = nullptr;
  RB_CUDA(cuDevicePrimaryCtxRetain, &context, device);
  return {context, [device](CUcontext) { cuda_driver().cuDevicePrimaryCtxRelease(device); }};
}

}  // namespace

CudaSurvey survey_cuda() {
  int count = 0;
  try {
    count = count_gpus();
  } catch (const DeviceError& failure) {
    return {.why_none = failure.what()};
  }
  CudaSurvey survey;
  for (int index = 0; index < count; ++index) {
    try {
      survey.devices.push_back(describe(index));
    } catch (const DeviceError& failure) {
      survey.unusable[fmt::format("cuda:{}", index)] = failure.what();
    }
  }
  if (survey.devices.empty()) survey.why_none = survey.unusable.begin()->second;
  return survey;
}

std::shared_ptr<Device> open_cuda(std::size_t index) {
  DeviceInfo info = describe_chosen(index);
  const auto device = static_cast<CUdevice>(index);
  const CudaContext context = primary_context(device);
  return std::make_shared<CudaDevice>(device, std::move(info), context, new_cuda_stream(context));
}

std::shared_ptr<Device> adopt_cuda(CUstream stream, std::optional<std::size_t> index) {
  const CudaStream borrowed(stream, [](CUstream) {});
  if (index) {
    DeviceInfo info = describe_chosen(*index);
    const auto device = static_cast<CUdevice>(*index);
    return std::make_shared<CudaDevice>(device, std::move(info), primary_context(device), borrowed);
  }
  count_gpus();
  CUcontext callers = nullptr;
  const CUresult status = cuda_driver().cuStreamGetCtx(stream, &callers);
  // A default stream has no context until the runtime's first call, which takes the first GPU's.
  if (status != CUDA_ERROR_INVALID_CONTEXT) check_cuda(status, "cuStreamGetCtx");
  const CudaContext context =
      callers != nullptr ? CudaContext(callers, [](CUcontext) {}) : primary_context(0);
  const ContextScope scope(context.get());
  CUdevice device = 0;
  RB_CUDA(cuCtxGetDevice, &device);
  return std::make_shared<CudaDevice>(device, describe(device), context, borrowed);
}

}  // namespace rb
