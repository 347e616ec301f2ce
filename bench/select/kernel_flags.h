#pragma once

#include <optional>
#include <string>

#include "cases/kernel_file.h"
#include "select/pick.h"

namespace rb {

// --kernel and the flags that go with it, as the user typed them.
struct KernelFlags {
  Words paths;
  std::string entry;
  std::string arguments;
  std::optional<bool> direct;
  std::optional<int> axis;
};

// Reads the files. A kernel that is not generic computes one operator, so `ops` must name one, and
// is given one if it is empty. Throws UsageError.
KernelFiles read_kernels(const KernelFlags& flags, Words& ops);

}  // namespace rb
