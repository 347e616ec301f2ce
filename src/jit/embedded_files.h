#pragma once

#include <map>
#include <string>
#include <string_view>

namespace rb {

using Files = std::map<std::string, std::string_view>;

// The text of the files under kernels/, by relative path.
const Files& embedded_files();

}  // namespace rb
