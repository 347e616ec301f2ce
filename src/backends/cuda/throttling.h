#pragma once

#include <optional>
#include <string>

namespace rb {

// Why the GPU with this UUID has lowered its clocks, if NVML is there and says that it has.
std::optional<std::string> nvidia_throttling(const std::string& uuid);

}  // namespace rb
