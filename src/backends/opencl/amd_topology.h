// What Linux's compute driver for AMD GPUs knows, and their OpenCL leaves out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace rb {

struct AmdGpu {
  unsigned location = 0;           // its PCI bus, device and function, in 8, 5 and 3 bits
  std::optional<unsigned> domain;  // unknown if several GPUs have this location
  std::uint64_t cache_bytes = 0;   // of its largest cache
};

AmdGpu amd_gpu_at(unsigned location, const std::filesystem::path& root);

}  // namespace rb
