#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/value.h"

namespace rb {

constexpr std::string_view name_of(Backend backend) {
  return backend == Backend::host ? "host" : backend == Backend::opencl ? "opencl" : "cuda";
}

struct Limits {
  std::uint64_t compute_units = 1;
  std::uint64_t max_group_size = 1;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_allocation_bytes = 0;
  std::uint64_t local_memory_bytes = 0;
  std::uint64_t cache_bytes = 0;
};

// What a device may be able to do. A kernel sees "f64" as HAS_F64.
inline constexpr std::array kFeatures = {
    "atomics_64",   "f32_subnormals", "f64", "float_atomics", "unified_memory",
    "device_fence",  // a fence orders memory between work-groups
    "group_wait",    // one work-group may wait for the others
    "ptx",           // it assembles NVIDIA's instructions inline
    "serial_items",  // a core runs a work-group's items one after another
    "shuffles",      // items exchange registers within warps of 32
    "warp_reduce"};  // one instruction reduces a warp's integers

// Those of an NVIDIA GPU of this major compute capability, through either back end.
inline std::set<std::string> nvidia_features(unsigned generation) {
  std::set<std::string> features = {"device_fence", "group_wait", "ptx", "shuffles"};
  if (generation >= 6) features.insert("float_atomics");
  if (generation >= 8) features.insert("warp_reduce");
  return features;
}

// A device's identity and abilities, as plain data that can cross a process boundary.
struct DeviceInfo {
  std::string id;  // "host", "opencl:0", "cuda:1"
  Backend backend = Backend::host;
  std::string kind;  // "cpu", "gpu" or "accelerator"
  std::string name;
  std::string physical_id;  // shared by the back ends that drive one card; "cpu" for the processor
  std::string vendor;
  std::string driver;
  Limits limits;
  std::set<std::string> features;  // of kFeatures

  [[nodiscard]] bool is_cpu() const { return kind == "cpu"; }
  [[nodiscard]] bool is_nvidia_gpu() const { return !is_cpu() && vendor.starts_with("NVIDIA"); }
  [[nodiscard]] bool has(const std::string& feature) const { return features.contains(feature); }
  [[nodiscard]] bool shares_host_memory() const { return is_cpu() || has("unified_memory"); }

  // Why so many work-groups cannot be launched; null if they can.
  [[nodiscard]] const char* launch_refusal(std::uint64_t groups, std::uint64_t group_size) const {
    if (groups > INT32_MAX) return "it would need more than 2^31 groups";
    if (vendor == "Advanced Micro Devices, Inc." && groups * group_size > UINT32_MAX)
      return "it would need 2^32 work-items or more, which AMD's driver does not launch";
    return nullptr;
  }
};

// Every allocation starts at a multiple of this many bytes.
inline constexpr std::uint64_t kArrayAlignment = 512;

// `bytes` of a view, from its byte `at` on.
inline ArrayView part_of(ArrayView view, std::uint64_t at, std::uint64_t bytes) {
  view.offset += at;
  view.bytes = bytes;
  return view;
}

// The start of a view of host or CUDA memory.
inline std::byte* address_of(const ArrayView& view) {
  return static_cast<std::byte*>(view.memory) + view.offset;
}

// A view that keeps its memory alive.
struct Buffer : ArrayView {
  Buffer() = default;
  Buffer(Backend where, std::shared_ptr<void> owned, std::uint64_t size) : owner(std::move(owned)) {
    backend = where;
    memory = owner.get();
    bytes = size;
    writable = true;
  }

  std::shared_ptr<void> owner;
};

// A device and one queue on it. Failures are thrown as DeviceError, or as OutOfMemory.
class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  // The driver's own stream or queue.
  [[nodiscard]] virtual void* handle() const { return nullptr; }
  virtual Buffer allocate(std::uint64_t bytes) = 0;

  // Each of these three returns when its work is done. A copy's two views must not overlap.
  virtual void write(const ArrayView& to, const void* from) = 0;
  virtual void read(const ArrayView& from, void* to) = 0;
  virtual void copy(const ArrayView& from, const ArrayView& to) = 0;
  // Queues the filling of a view with copies of one number.
  virtual void fill(const ArrayView& view, Value number) = 0;
  // Waits for all queued work.
  virtual void finish() = 0;

  // Seconds between device events around the work that `enqueue` submits before its first read(),
  // held behind a gate so that submission does not count. Empty on a device without such a clock.
  virtual std::optional<double> time_on_device(const std::function<void()>& enqueue) {
    enqueue();
    return std::nullopt;
  }

  // Why the device is running below its normal speed just now, if it can tell.
  virtual std::optional<std::string> throttling() { return std::nullopt; }
};

}  // namespace rb
