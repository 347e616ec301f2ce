#pragma once

#include <optional>
#include <string_view>

#include "backends/opencl/opencl_device.h"
#include "core/strategy.h"

namespace rb {

inline constexpr std::string_view kAllocatesScratch = "allocated by the library on each call";

// What rules out either library: no f64, no elements, or indices beyond `largest_index`.
std::optional<Skip> opencl_peer_refusal(std::string_view library, const Problem& problem,
                                        const DeviceInfo& device, std::uint64_t largest_index);

// Watches over a library's global cache of programs, which would keep every context alive for good
// and release them only after the driver has shut down. The programs of the context in use stay.
class CacheKeeper {
 public:
  using Clear = void (*)(cl_context);

  explicit CacheKeeper(Clear clear) : clear_(clear) {}
  CacheKeeper(const CacheKeeper&) = delete;
  CacheKeeper& operator=(const CacheKeeper&) = delete;
  ~CacheKeeper() { use({}); }

  void use(const cl::Context& context);

 private:
  Clear clear_;
  cl::Context context_;  // held, so that no other can take its address while the cache knows it
};

// Each is defined only where its library is built in, and fills in the version.
StrategyPtr clblast_peer(StrategyInfo info);
StrategyPtr boost_compute_peer(StrategyInfo info);

}  // namespace rb
