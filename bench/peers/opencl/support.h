#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "backends/opencl/opencl_device.h"
#include "core/strategy.h"

namespace rb {

inline constexpr std::string_view kAllocatesScratch = "allocated by the library on each call";

// What rules out either library: several outputs, no f64, no elements, or too large an index.
inline std::optional<Skip> opencl_peer_refusal(std::string_view library, const Problem& problem,
                                               const DeviceInfo& device,
                                               std::uint64_t largest_index) {
  if (!problem.is_whole()) return whole_arrays_only();
  if (info(problem.type).arithmetic == Type::f64 && !device.has("f64")) {
    return Skip{"the device has no f64"};
  }
  if (problem.n() == 0) return Skip{fmt::format("{} gives no answer for no elements", library)};
  if (std::max(problem.extent(), problem.stride()) > largest_index) {
    return Skip{fmt::format("{} indexes its input with 32 bits", library)};
  }
  return std::nullopt;
}

// Watches over a library's global cache of programs, which would keep every context alive for good
// and release them only after the driver has shut down. The programs of the context in use stay.
class CacheKeeper {
 public:
  using Clear = void (*)(cl_context);

  explicit CacheKeeper(Clear clear) : clear_(clear) {}
  CacheKeeper(const CacheKeeper&) = delete;
  CacheKeeper& operator=(const CacheKeeper&) = delete;
  ~CacheKeeper() { use({}); }

  void use(const cl::Context& context) {
    if (context() == context_()) return;
    if (context_() != nullptr) clear_(context_());
    context_ = context;
  }

 private:
  Clear clear_;
  cl::Context context_;  // held, so that no other can take its address while the cache knows it
};

}  // namespace rb
