#pragma once

#include <string_view>

namespace rb {

struct Build {
  std::string_view version;
  std::string_view commit;  // "unknown" outside a git checkout
  std::string_view compiler;
  std::string_view type;  // CMake's: "Release", "Debug"
};

extern const Build kBuild;

}  // namespace rb
