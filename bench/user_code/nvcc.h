#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/cuda/nvrtc_compiler.h"

namespace rb {

// As run_nvrtc(), for a file that may also hold host code, which is checked but never run. Each of
// `names` is a kernel or its address. Empty if there is no nvcc. Throws BuildError with the log.
std::optional<NvrtcOutput> run_nvcc(const std::string& source,
                                    const std::vector<std::string>& names, int architecture);

}  // namespace rb
