#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "backends/opencl/api.h"
#include "backends/opencl/opencl.h"
#include "backends/opencl/opencl_device.h"
#include "core/names.h"
#include "core/processor.h"
#include "core/text.h"

namespace rb {
namespace {

// Queries from extensions and later versions, which OpenCL 1.2's headers do not name.
constexpr cl_device_info kAtomicFenceCapabilities = 0x1064;
constexpr cl_bitfield kSequentialAtDeviceScope = 1 << 2 | 1 << 5;
constexpr cl_device_info kUuid = 0x106A;
constexpr cl_device_info kNvidiaMajorCapability = 0x4000;
constexpr cl_device_info kPciBusInfo = 0x410F;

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

std::string physical_id(const cl::Device& device, const DeviceInfo& info) {
  if (info.is_cpu()) return "cpu";
  if (offers(device, "cl_khr_device_uuid")) {
    if (const auto uuid = query<std::array<std::uint8_t, 16>>(device, kUuid)) {
      return format_uuid(*uuid);
    }
  }
  if (offers(device, "cl_khr_pci_bus_info")) {
    if (const auto pci = query<std::array<cl_uint, 4>>(device, kPciBusInfo)) {
      return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", (*pci)[0], (*pci)[1], (*pci)[2], (*pci)[3]);
    }
  }
  return info.id;
}

std::set<std::string> features_of(const cl::Device& device, const DeviceInfo& info) {
  const cl_uint nvidia = offers(device, "cl_nv_device_attribute_query")
                             ? query<cl_uint>(device, kNvidiaMajorCapability).value_or(0)
                             : 0;
  const int version = opencl_major_version(device);
  const cl_bitfield fences =
      version >= 3 ? query<cl_bitfield>(device, kAtomicFenceCapabilities).value_or(0) : 0;
  const bool has_c11_fence = (fences & kSequentialAtDeviceScope) == kSequentialAtDeviceScope ||
                             device.getInfo<CL_DEVICE_OPENCL_C_VERSION>().starts_with("OpenCL C 2");

  auto features = nvidia >= 6 ? nvidia_features(nvidia) : std::set<std::string>();
  const auto add = [&](const char* feature, bool present) {
    if (present) features.insert(feature);
  };
  add("f64", offers(device, "cl_khr_fp64"));
  add("atomics_64", offers(device, "cl_khr_int64_base_atomics") &&
                        offers(device, "cl_khr_int64_extended_atomics"));
  add("f32_subnormals", (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_DENORM) != 0);
  add("device_fence", has_c11_fence);
  add("unified_memory", query<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE);
  // llvmpipe is a CPU that runs items side by side in vector lanes, as a GPU does.
  add("serial_items", info.is_cpu() && !info.name.starts_with("llvmpipe"));
  return features;
}

DeviceInfo describe(const cl::Device& device, std::string id) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  DeviceInfo info;
  info.id = std::move(id);
  info.backend = Backend::opencl;
  info.kind = (type & CL_DEVICE_TYPE_GPU) != 0   ? "gpu"
              : (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu"
                                                 : "accelerator";
  info.name = tidy(device.getInfo<CL_DEVICE_NAME>());
  info.physical_id = physical_id(device, info);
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
  // A CPU's driver may give the size of one cache among many, or none.
  if (info.is_cpu())
    info.limits.cache_bytes = std::max(info.limits.cache_bytes, last_level_cache_bytes());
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

OpenclSurvey survey_opencl() {
  OpenclSurvey survey;
  for (const auto& device : all_devices(survey.platforms_without_devices)) {
    survey.devices.push_back(describe(device, fmt::format("opencl:{}", survey.devices.size())));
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
  const cl::Context context = checked_opencl("clCreateContext", [&](cl_int* status) {
    return cl::Context(devices[index], nullptr, nullptr, nullptr, status);
  });
  cl::CommandQueue queue = checked_opencl("clCreateCommandQueue", [&](cl_int* status) {
    return cl::CommandQueue(context, devices[index], CL_QUEUE_PROFILING_ENABLE, status);
  });
  return std::make_shared<OpenclDevice>(std::move(queue), describe(devices[index], id));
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
