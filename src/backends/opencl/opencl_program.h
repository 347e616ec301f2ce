#pragma once

#include <memory>
#include <string>

#include "backends/opencl/api.h"
#include "jit/kernel_device.h"

namespace rb {

// Compiles for the queue's device. Throws BuildError with the compiler's log.
std::unique_ptr<Program> build_opencl_program(const cl::CommandQueue& queue,
                                              const std::string& source,
                                              const std::string& options);

}  // namespace rb
