#pragma once

#include <memory>
#include <string>

#include "backends/opencl/api.h"
#include "jit/plain/device.h"

namespace rb {

// Compiles for the queue's device. Throws BuildError with the compiler's log.
std::unique_ptr<Program> build_opencl_program(const cl::CommandQueue& queue,
                                              const std::string& source,
                                              const std::string& options);

// The same for a user's kernel, with the driver's own language version and warnings.
PlainProgram build_plain_opencl_program(const cl::CommandQueue& queue, const std::string& source,
                                        const std::string& entry);

}  // namespace rb
