#include "core/processor.h"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <map>

#include "core/machine.h"
#include "core/text.h"

namespace rb {

Processor identify_processor(const std::filesystem::path& root) {
  std::map<std::string, std::string> fields;  // of the first CPU
  for (const std::string& line : split(read_file(root / "proc/cpuinfo").value_or(""), '\n')) {
    const auto colon = line.find(':');
    if (colon == std::string::npos) continue;
    fields.emplace(trim(line.substr(0, colon)), trim(line.substr(colon + 1)));
  }
  // 64-bit Arm has no "model name", and numbers its designs.
  const std::string unnamed =
      fields.contains("CPU part")
          ? fmt::format("Arm implementer {} part {}", fields["CPU implementer"], fields["CPU part"])
          : "host processor";
  return {fields.try_emplace("model name", unnamed).first->second,
          fields.try_emplace("vendor_id", "unknown").first->second};
}

std::vector<int> cpus_in_mask() {
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) != 0) return {0};
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) cpus.push_back(cpu);
  }
  return cpus;
}

std::uint64_t last_level_cache_bytes(const std::vector<int>& cpus,
                                     const std::filesystem::path& root) {
  std::map<std::string, std::uint64_t> kibibytes;  // by the CPUs that share the cache
  for (const int cpu : cpus) {
    const auto folder = root / fmt::format("sys/devices/system/cpu/cpu{}", cpu);
    std::uint64_t largest = 0;
    std::string sharers;
    for (int index = 0;; ++index) {
      const auto cache = folder / fmt::format("cache/index{}", index);
      const auto text = read_file(cache / "size");
      if (!text) break;
      const auto size = parse_number<std::uint64_t>(text->substr(0, text->find('K'))).value_or(0);
      if (size < largest) continue;
      largest = size;
      sharers = read_file(cache / "shared_cpu_list").value_or("");
    }
    // A hypervisor may show each core the host's whole cache as its own, so those count once.
    if (sharers == read_file(folder / "topology/thread_siblings_list")) sharers.clear();
    kibibytes[sharers] = std::max(kibibytes[sharers], largest);
  }
  std::uint64_t total = 0;
  for (const auto& cache : kibibytes) total += cache.second * 1024;
  return total;
}

}  // namespace rb
