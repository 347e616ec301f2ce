#pragma once

#include <string>

#include "core/partial_format.h"
#include "jit/kernel_strategy.h"

namespace rb {

// The file kernels/partials/<name>.cl, with its form for CPUs if it has one. It follows `macros`
// and those that describe the format.
KernelStrategy partial_kernel(const std::string& name, const PartialFormat& format,
                              std::string macros = "");

}  // namespace rb
