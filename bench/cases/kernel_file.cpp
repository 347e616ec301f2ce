#include "cases/kernel_file.h"

#include <algorithm>

#include "core/text.h"

namespace rb {

bool KernelFile::is_generic() const {
  return std::ranges::any_of(split(text, '\n'), [](const std::string& line) {
    return trim(line).starts_with("//@ pass") || trim(line) == R"(#include "lib/reduction.h")";
  });
}

bool KernelFile::runs_on(Backend backend) const {
  return backend == language || (backend == Backend::cuda && is_generic());
}

}  // namespace rb
