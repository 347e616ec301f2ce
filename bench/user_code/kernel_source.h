#pragma once

#include <filesystem>
#include <string>

namespace rb {

// The file's text, with the headers that lie beside it joined in. That is then all that a worker, a
// tuning file or an export needs, and no driver has to cope with the folder's name.
std::string read_kernel_source(const std::filesystem::path& path);

// Throws a UsageError that names the file.
[[noreturn]] void refuse_kernel(const std::filesystem::path& path, const std::string& problem);

}  // namespace rb
