#include "peers/opencl/support.h"

#include <fmt/format.h>

#include <algorithm>

namespace rb {

std::optional<Skip> opencl_peer_refusal(std::string_view library, const Problem& problem,
                                        const DeviceInfo& device, std::uint64_t largest_index) {
  if (info(problem.type).arithmetic == Type::f64 && !device.has("f64")) {
    return Skip{"the device has no f64"};
  }
  if (problem.n() == 0) return Skip{fmt::format("{} gives no answer for no elements", library)};
  if (std::max(problem.extent(), problem.stride()) > largest_index) {
    return Skip{fmt::format("{} indexes its input with 32 bits", library)};
  }
  return std::nullopt;
}

void CacheKeeper::use(const cl::Context& context) {
  if (context() == context_()) return;
  if (context_() != nullptr) clear_(context_());
  context_ = context;
}

}  // namespace rb
