#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "backends/host/host.h"
#include "backends/host/isa.h"
#include "backends/host/shares.h"
#include "core/machine.h"
#include "core/processor.h"
#include "core/text.h"
#include "core/thread_pool.h"

namespace rb {
namespace {

std::string driver() {
  const std::string version = host::highway_version();
  if (version.empty()) return "portable C++, built without Highway";
  return fmt::format("Highway {}, {}", version, name_of(host::available_isas().front()));
}

constexpr std::uint64_t kHugePageBytes = 2 << 20;

class HostDevice final : public Device {
 public:
  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  // Zeroed, and on huge pages where the system grants them.
  Buffer allocate(std::uint64_t bytes) override {
    const bool huge = bytes >= kHugePageBytes;
    void* memory = nullptr;
    // Linux grants more than it has, and kills the process that then touches it.
    if ((huge && bytes > available_memory()) ||
        posix_memalign(&memory, huge ? kHugePageBytes : kArrayAlignment, bytes) != 0) {
      throw OutOfMemory(fmt::format("{} do not fit in the {} of host memory that are free",
                                    format_bytes(bytes), format_bytes(available_memory())));
    }
    Buffer buffer(Backend::host, {memory, std::free}, bytes);
    if (huge) madvise(memory, bytes, MADV_HUGEPAGE);  // a refusal only costs speed
    // A page lands on the memory node of the thread that touches it first.
    in_parts(bytes, [&](host::Range part) {
      std::fill_n(address_of(buffer) + part.first, part.count, std::byte{0});
    });
    return buffer;
  }

  void write(const ArrayView& to, const void* from) override {
    transfer(from, address_of(to), to.bytes);
  }
  void read(const ArrayView& from, void* to) override {
    transfer(address_of(from), to, from.bytes);
  }
  void copy(const ArrayView& from, const ArrayView& to) override { read(from, address_of(to)); }

  void fill(const ArrayView& view, Value number) override {
    if (rb::info(number.type).bytes == 4) {
      std::fill_n(reinterpret_cast<std::uint32_t*>(address_of(view)), view.bytes / 4, number.bits);
    } else {
      std::fill_n(reinterpret_cast<std::uint64_t*>(address_of(view)), view.bytes / 8, number.bits);
    }
  }

  void finish() override {}

 private:
  static void in_parts(std::uint64_t bytes, const std::function<void(host::Range)>& work) {
    const unsigned threads = host::threads_worth_using(bytes, default_threads());
    const std::uint64_t length = ceil_div(bytes, threads * host::kPageBytes) * host::kPageBytes;
    parallel_for(threads, threads,
                 [&](std::size_t part, unsigned) { work(host::share_of(bytes, length, part)); });
  }

  static void transfer(const void* from, void* to, std::uint64_t bytes) {
    in_parts(bytes, [&](host::Range part) {
      std::copy_n(static_cast<const std::byte*>(from) + part.first, part.count,
                  static_cast<std::byte*>(to) + part.first);
    });
  }

  DeviceInfo info_ = describe_host();
};

}  // namespace

DeviceInfo describe_host() {
  const Processor processor = identify_processor();
  const std::uint64_t memory = available_memory();
  return {.id = "host",
          .backend = Backend::host,
          .kind = "cpu",
          .name = processor.name,
          .physical_id = "cpu",
          .vendor = processor.vendor,
          .driver = driver(),
          .limits = {.compute_units = default_threads(),
                     .memory_bytes = memory,
                     .max_allocation_bytes = memory,
                     .cache_bytes = last_level_cache_bytes()},
          .features = {"f64"}};
}

std::shared_ptr<Device> open_host() { return std::make_shared<HostDevice>(); }

}  // namespace rb
