#pragma once

#include <string>

#include "backends/opencl/api.h"
#include "jit/plain/device.h"

namespace rb {

// `program` was built from `source` with -cl-kernel-arg-info. Throws UsageError for a bad `entry`.
Signature opencl_signature(const cl::CommandQueue& queue, const cl::Program& program,
                           const std::string& source, const std::string& entry);

}  // namespace rb
