#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace rb {

enum class Backend { host, opencl, cuda };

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
  std::set<std::string> features;  // a kernel sees "f64" as HAS_F64

  [[nodiscard]] bool is_cpu() const { return kind == "cpu"; }
  [[nodiscard]] bool has(const std::string& feature) const { return features.contains(feature); }
  [[nodiscard]] bool shares_host_memory() const { return is_cpu() || has("unified_memory"); }
  // The N of "opencl:N" or "cuda:N".
  [[nodiscard]] std::size_t index() const { return std::stoul(id.substr(id.find(':') + 1)); }
};

// Memory on a device, aligned for any vector load. Each call returns when its work is done.
class Buffer {
 public:
  virtual ~Buffer() = default;

  [[nodiscard]] virtual std::uint64_t size() const = 0;
  virtual void write(std::uint64_t at, std::span<const std::byte> bytes) = 0;
  virtual void read(std::uint64_t at, std::span<std::byte> bytes) = 0;
  // The two ranges must not overlap.
  virtual void copy_within(std::uint64_t from, std::uint64_t to, std::uint64_t count) = 0;
};

// Failures are thrown as DeviceError, or as OutOfMemory.
class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  virtual std::unique_ptr<Buffer> allocate(std::uint64_t bytes) = 0;

  // Seconds between device events around the work that `enqueue` submits, held behind a gate so
  // that submission does not count. Empty on a device without such a clock.
  virtual std::optional<double> time_on_device(const std::function<void()>& enqueue) {
    enqueue();
    return std::nullopt;
  }

  // Why the device is running below its normal speed just now, if it can tell.
  virtual std::optional<std::string> throttling() { return std::nullopt; }
};

}  // namespace rb
