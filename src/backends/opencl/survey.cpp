#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "backends/opencl/amd_topology.h"
#include "backends/opencl/api.h"
#include "backends/opencl/opencl.h"
#include "backends/opencl/opencl_device.h"
#include "core/names.h"
#include "core/processor.h"
#include "core/text.h"

namespace rb {
namespace {

// Queries from extensions and later versions, which OpenCL 1.2's headers do not name.
constexpr cl_device_info kAtomicMemoryCapabilities = 0x1063;
constexpr cl_device_info kAtomicFenceCapabilities = 0x1064;
constexpr cl_bitfield kSequentialOrder = 1 << 2;
constexpr cl_bitfield kDeviceScope = 1 << 5;
constexpr cl_device_info kUuid = 0x106A;
constexpr cl_device_info kNvidiaMajorCapability = 0x4000;
constexpr cl_device_info kAmdTopology = 0x4037;
constexpr cl_device_info kPciBusInfo = 0x410F;

struct AmdTopology {
  cl_uint type;  // 1 for PCI Express
  std::array<std::uint8_t, 17> unused;
  std::uint8_t bus, device, function;
};

template <class T>
std::optional<T> query(const cl::Device& device, cl_device_info what) {
  T value{};
  if (clGetDeviceInfo(device(), what, sizeof value, &value, nullptr) != CL_SUCCESS) return {};
  return value;
}

// Some drivers pad their strings with blanks or zeros.
std::string tidy(const std::string& text) {
  return std::string(trim(text.substr(0, text.find('\0'))));
}

bool offers(const cl::Device& device, const std::string& extension) {
  return std::ranges::count(split(tidy(device.getInfo<CL_DEVICE_EXTENSIONS>()), ' '), extension) >
         0;
}

std::optional<AmdGpu> as_amd_gpu(const cl::Device& device, const std::filesystem::path& root) {
  if (!offers(device, "cl_amd_device_attribute_query")) return std::nullopt;
  const auto place = query<AmdTopology>(device, kAmdTopology);
  if (!place || place->type != 1) return std::nullopt;
  return amd_gpu_at(place->bus << 8 | place->device << 3 | place->function, root);
}

std::string pci_address(unsigned domain, unsigned bus, unsigned device, unsigned function) {
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, device, function);
}

std::string physical_id(const cl::Device& device, const DeviceInfo& info,
                        const std::optional<AmdGpu>& amd) {
  if (info.is_cpu()) return "cpu";
  if (offers(device, "cl_khr_device_uuid")) {
    if (const auto uuid = query<std::array<std::uint8_t, 16>>(device, kUuid)) {
      return format_uuid(*uuid);
    }
  }
  if (offers(device, "cl_khr_pci_bus_info")) {
    if (const auto pci = query<std::array<cl_uint, 4>>(device, kPciBusInfo)) {
      return pci_address((*pci)[0], (*pci)[1], (*pci)[2], (*pci)[3]);
    }
  }
  if (!amd || !amd->domain) return info.id;
  return pci_address(*amd->domain, amd->location >> 8, amd->location >> 3 & 31, amd->location & 7);
}

// Whether OpenCL C has both a fence and atomics that span the device.
bool has_device_scope(const cl::Device& device) {
  if (device.getInfo<CL_DEVICE_OPENCL_C_VERSION>().starts_with("OpenCL C 2")) return true;
  const auto has_all = [&](cl_device_info what, cl_bitfield wanted) {
    return (query<cl_bitfield>(device, what).value_or(0) & wanted) == wanted;
  };
  return opencl_version(device) >= 30 &&
         has_all(kAtomicFenceCapabilities, kSequentialOrder | kDeviceScope) &&
         has_all(kAtomicMemoryCapabilities, kDeviceScope);
}

std::set<std::string> features_of(const cl::Device& device, const DeviceInfo& info) {
  const cl_uint nvidia = offers(device, "cl_nv_device_attribute_query")
                             ? query<cl_uint>(device, kNvidiaMajorCapability).value_or(0)
                             : 0;
  auto features = nvidia >= 6 ? nvidia_features(nvidia) : std::set<std::string>();
  // kernels/dialect/ptx.h ties a load of CUDA 11.4, and so of driver 470, to this feature.
  const std::string driver = device.getInfo<CL_DRIVER_VERSION>();
  if (parse_number<int>(driver.substr(0, driver.find('.'))) < 470) features.erase("warp_reduce");
  const auto add = [&](const char* feature, bool present) {
    if (present) features.insert(feature);
  };
  add("f64", offers(device, "cl_khr_fp64"));
  add("atomics_64", offers(device, "cl_khr_int64_base_atomics") &&
                        offers(device, "cl_khr_int64_extended_atomics"));
  add("f32_subnormals", (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_DENORM) != 0);
  add("device_fence", has_device_scope(device));
  add("unified_memory", query<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE);
  // llvmpipe is a CPU that runs items side by side in vector lanes, as a GPU does.
  add("serial_items", info.is_cpu() && !info.name.starts_with("llvmpipe"));
  return features;
}

// Throws DeviceError if the device is too old for our kernels.
DeviceInfo describe(const cl::Device& device, std::string id,
                    const std::filesystem::path& root = "/") {
  if (const int version = opencl_version(device); version < 12) {
    throw DeviceError(fmt::format(
        "{} has only OpenCL {}.{}: install a driver for 1.2 or later, such as its maker's or "
        "Mesa's rusticl",
        tidy(device.getInfo<CL_DEVICE_NAME>()), version / 10, version % 10));
  }
  const std::optional<AmdGpu> amd = as_amd_gpu(device, root);
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  DeviceInfo info;
  info.id = std::move(id);
  info.backend = Backend::opencl;
  info.kind = (type & CL_DEVICE_TYPE_GPU) != 0   ? "gpu"
              : (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu"
                                                 : "accelerator";
  info.name = tidy(device.getInfo<CL_DEVICE_NAME>());
  info.physical_id = physical_id(device, info, amd);
  info.vendor = tidy(device.getInfo<CL_DEVICE_VENDOR>());
  info.driver = fmt::format("{} {}", tidy(platform.getInfo<CL_PLATFORM_NAME>()),
                            tidy(device.getInfo<CL_DRIVER_VERSION>()));
  info.limits = {
      .compute_units = std::max(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), 1U),
      .max_group_size = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                 device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0)),
      .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
      .max_allocation_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
      .local_memory_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
      .cache_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>(),
  };
  // A CPU's driver may give the size of one cache among many, or none. ROCm gives that of L1.
  const std::uint64_t cache = info.is_cpu() ? last_level_cache_bytes() : amd ? amd->cache_bytes : 0;
  info.limits.cache_bytes = std::max(info.limits.cache_bytes, cache);
  info.features = features_of(device, info);
  return info;
}

// Having no driver, or a platform with no device, is an error to OpenCL but not to us.
std::vector<cl::Device> all_devices(std::vector<std::string>& platforms_without_devices) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> all;
  for (const auto& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    if (devices.empty()) {
      platforms_without_devices.push_back(tidy(platform.getInfo<CL_PLATFORM_NAME>()));
    }
    all.insert(all.end(), devices.begin(), devices.end());
  }
  return all;
}

}  // namespace

OpenclSurvey survey_opencl(const std::filesystem::path& root) {
  OpenclSurvey survey;
  for (const auto& device : all_devices(survey.platforms_without_devices)) {
    const auto id = fmt::format("opencl:{}", survey.devices.size() + survey.unusable.size());
    try {
      survey.devices.push_back(describe(device, id, root));
    } catch (const DeviceError& failure) {
      survey.unusable[id] = failure.what();
    }
  }
  return survey;
}

std::shared_ptr<Device> open_opencl(std::size_t index) {
  std::vector<std::string> ignored;
  const auto devices = all_devices(ignored);
  const std::string id = fmt::format("opencl:{}", index);
  if (index >= devices.size()) {
    throw DeviceError(
        fmt::format("there is no {}: the drivers offer {} devices", id, devices.size()));
  }
  DeviceInfo info = describe(devices[index], id);
  const cl::Context context = checked_opencl("clCreateContext", [&](cl_int* status) {
    return cl::Context(devices[index], nullptr, nullptr, nullptr, status);
  });
  cl::CommandQueue queue = checked_opencl("clCreateCommandQueue", [&](cl_int* status) {
    return cl::CommandQueue(context, devices[index], CL_QUEUE_PROFILING_ENABLE, status);
  });
  return std::make_shared<OpenclDevice>(std::move(queue), std::move(info));
}

std::shared_ptr<Device> adopt_opencl(cl_command_queue queue) {
  if (queue == nullptr) throw UsageError("the OpenCL queue is null");
  const cl::CommandQueue callers(queue, true);
  return std::make_shared<OpenclDevice>(callers,
                                        describe(callers.getInfo<CL_QUEUE_DEVICE>(), "opencl"));
}

std::uint64_t opencl_buffer_bytes(const ArrayView& view) {
  std::size_t bytes = 0;
  check_opencl(clGetMemObjectInfo(static_cast<cl_mem>(view.memory), CL_MEM_SIZE, sizeof bytes,
                                  &bytes, nullptr),
               "clGetMemObjectInfo");
  return bytes;
}

}  // namespace rb
