#pragma once

#include <memory>
#include <string>

#include "backends/cuda/driver.h"
#include "jit/kernel_device.h"

namespace rb {

// Loads compiled code into the current context. Its kernels launch on `stream`.
std::unique_ptr<Program> load_cuda_program(CUstream stream, const std::string& machine_code);

}  // namespace rb
