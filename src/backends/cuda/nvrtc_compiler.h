#pragma once

#include <string>

namespace rb {

// These need the toolkit's NVRTC, but no GPU and no driver. They throw DeviceError without it.
std::string nvrtc_version();

// Machine code for compute capability `architecture` (90 for 9.0). Throws BuildError with the log.
std::string compile_cuda(const std::string& source, int architecture);

}  // namespace rb
