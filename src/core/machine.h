#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace rb {

// What this process may use, heeding its affinity mask and the limits of its container.
// `root` lets tests stand in for /proc and /sys.
unsigned usable_cpus(const std::filesystem::path& root = "/");
std::uint64_t available_memory(const std::filesystem::path& root = "/");

// The whole of a small file, or nothing if it cannot be read.
std::optional<std::string> read_file(const std::filesystem::path& path);

// The value of an environment variable that is set and not empty.
std::optional<std::string> environment(const char* name);

}  // namespace rb
