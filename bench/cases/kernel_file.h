#pragma once

#include <string>
#include <vector>

#include "core/device.h"

namespace rb {

// A user's --kernel, as plain data that can cross a process boundary.
struct KernelFile {
  std::string name;  // as a strategy
  std::string path;
  Backend language = Backend::opencl;
  std::string text;       // with the headers beside it joined in
  std::string entry;      // --entry; may be empty
  std::string arguments;  // --args
  bool direct = false;    // --finish

  // Written as one of our strategies, for every operator and type.
  [[nodiscard]] bool is_generic() const;
  [[nodiscard]] bool runs_on(Backend backend) const;
};

using KernelFiles = std::vector<KernelFile>;

}  // namespace rb
