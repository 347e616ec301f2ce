#pragma once

#include <cstdint>
#include <optional>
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

  // Written as one of our strategies, and not as a plain kernel.
  [[nodiscard]] bool is_generic() const;
  [[nodiscard]] bool runs_on(Backend backend) const;
};

using KernelFiles = std::vector<KernelFile>;

// Source text with blanks where its comments and the insides of its strings were.
std::string code_of(const std::string& text);

// Whether `code` holds that identifier.
bool mentions(const std::string& code, const std::string& name);

// How a file sets a name by itself.
struct OwnDefinition {
  std::string value;
  bool yields = false;  // it is within #ifndef
};
std::optional<OwnDefinition> own_definition(const std::string& code, const std::string& name);

}  // namespace rb
