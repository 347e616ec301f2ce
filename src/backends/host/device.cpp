#include <fmt/core.h>

#include <algorithm>

#include "backends/host/buffer.h"
#include "backends/host/host.h"
#include "backends/host/isa.h"
#include "core/machine.h"
#include "core/text.h"

namespace rb {
namespace {

std::string cpuinfo_field(const std::vector<std::string>& lines, std::string_view key,
                          std::string_view fallback) {
  for (const std::string_view line : lines) {
    const auto colon = line.find(':');
    if (colon != std::string_view::npos && trim(line.substr(0, colon)) == key) {
      return std::string(trim(line.substr(colon + 1)));
    }
  }
  return std::string(fallback);
}

std::uint64_t last_level_cache_bytes() {
  std::uint64_t kibibytes = 0;
  for (int index = 0;; ++index) {
    const auto size =
        read_file(fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/size", index));
    if (!size) return kibibytes * 1024;
    const auto number = parse_number<std::uint64_t>(size->substr(0, size->find('K')));
    kibibytes = std::max(kibibytes, number.value_or(0));
  }
}

std::string driver() {
  const std::string version = host::highway_version();
  if (version.empty()) return "portable C++, built without Highway";
  return fmt::format("Highway {}, {}", version, name_of(host::available_isas().front()));
}

class HostDevice final : public Device {
 public:
  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  std::unique_ptr<Buffer> allocate(std::uint64_t bytes) override {
    return std::make_unique<host::HostBuffer>(bytes, info_.limits.compute_units);
  }

 private:
  DeviceInfo info_ = describe_host();
};

}  // namespace

DeviceInfo describe_host() {
  const auto cpuinfo = split(read_file("/proc/cpuinfo").value_or(""), '\n');
  const std::uint64_t memory = available_memory();
  return {.id = "host",
          .backend = Backend::host,
          .kind = "cpu",
          .name = cpuinfo_field(cpuinfo, "model name", "host processor"),
          .physical_id = "cpu",
          .vendor = cpuinfo_field(cpuinfo, "vendor_id", "unknown"),
          .driver = driver(),
          .limits = {.compute_units = usable_cpus(),
                     .memory_bytes = memory,
                     .max_allocation_bytes = memory,
                     .cache_bytes = last_level_cache_bytes()},
          .features = {"f64"}};
}

std::unique_ptr<Device> open_host() { return std::make_unique<HostDevice>(); }

}  // namespace rb
