// What Linux says of the host's processor. `root` lets tests stand in for /proc and /sys.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace rb {

struct Processor {
  std::string name;
  std::string vendor;
};

Processor identify_processor(const std::filesystem::path& root = "/");

// Those in this process's affinity mask.
std::vector<int> cpus_in_mask();

// All the last-level caches of these CPUs together: a socket or a chiplet may each have its own.
std::uint64_t last_level_cache_bytes(const std::vector<int>& cpus = cpus_in_mask(),
                                     const std::filesystem::path& root = "/");

}  // namespace rb
