#include "backends/opencl/amd_topology.h"

#include <algorithm>
#include <fstream>
#include <string>

namespace rb {
namespace {

namespace fs = std::filesystem;

// Each folder has a file of "name number" lines. It is unreadable if a cgroup hides the GPU.
std::optional<std::uint64_t> property_of(const fs::path& folder, const std::string& wanted) {
  std::ifstream file(folder / "properties");
  std::string name;
  for (std::uint64_t number = 0; file >> name >> number;) {
    if (name == wanted) return number;
  }
  return std::nullopt;
}

}  // namespace

AmdGpu amd_gpu_at(unsigned location, const fs::path& root) {
  AmdGpu gpu{location, 0};
  int matches = 0;
  std::error_code absent;
  for (const auto& node :
       fs::directory_iterator(root / "sys/class/kfd/kfd/topology/nodes", absent)) {
    if (property_of(node, "location_id") != location) continue;
    ++matches;
    gpu.domain = property_of(node, "domain").value_or(0);
    for (const auto& cache : fs::directory_iterator(node.path() / "caches", absent)) {
      gpu.cache_bytes = std::max(gpu.cache_bytes, property_of(cache, "size").value_or(0) * 1024);
    }
  }
  if (matches > 1) gpu.domain.reset();
  return gpu;
}

}  // namespace rb
