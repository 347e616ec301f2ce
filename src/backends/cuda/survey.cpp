#include <fmt/format.h>

#include <array>
#include <bit>

#include "backends/cuda/cuda_backend.h"
#include "backends/cuda/cuda_device.h"
#include "backends/cuda/driver.h"
#include "backends/cuda/nvrtc_compiler.h"
#include "core/error.h"
#include "core/text.h"

namespace rb {
namespace {

CUdevice device_at(int index) {
  RB_CUDA(cuInit, 0);
  CUdevice device = 0;
  RB_CUDA(cuDeviceGet, &device, index);
  return device;
}

DeviceInfo describe(int index) {
  const CUdevice device = device_at(index);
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
      .id = fmt::format("cuda:{}", index),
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
      .features = {"atomics_64", "device_fence", "f32_subnormals", "f64", "ptx"},
  };
  const auto generation = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  if (generation >= 6) info.features.insert("float_atomics");
  if (generation >= 8) info.features.insert("warp_reduce");
  return info;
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

std::unique_ptr<Device> open_cuda(const DeviceInfo& device) {
  return std::make_unique<CudaDevice>(device_at(static_cast<int>(device.index())), device);
}

}  // namespace rb
