#include "core/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <vector>

#include "core/problem.h"
#include "core/text.h"

namespace rb {
namespace {

namespace fs = std::filesystem;

// The number after `key` in a file of "key number" lines, or the first number if `key` is empty.
std::optional<std::uint64_t> number_in(const fs::path& file, std::string_view key = {}) {
  for (const auto& line : split(read_file(file).value_or(""), '\n')) {
    if (!line.starts_with(key)) continue;
    return parse_number<std::uint64_t>(split(trim(line.substr(key.size())), ' ').front());
  }
  return std::nullopt;
}

// The folders of this process's control group and its ancestors: a limit on any of them binds.
std::vector<fs::path> control_groups(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  for (const auto& line : split(read_file(root / "proc/self/cgroup").value_or(""), '\n')) {
    const auto fields = split(line, ':');
    if (fields.size() < 3) continue;
    const auto controllers = split(fields[1], ',');
    const bool version_1 = std::ranges::count(controllers, controller) > 0;
    if (!version_1 && !fields[1].empty()) continue;
    folders.push_back(root / "sys/fs/cgroup" / (version_1 ? controller : ""));
    const fs::path group = line.substr(fields[0].size() + fields[1].size() + 2);  // may hold colons
    for (const auto& part : group.relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

}  // namespace

unsigned usable_cpus(const fs::path& root) {
  cpu_set_t mask;
  std::uint64_t cpus = sched_getaffinity(0, sizeof mask, &mask) == 0
                           ? CPU_COUNT(&mask)
                           : sysconf(_SC_NPROCESSORS_ONLN);
  for (const auto& folder : control_groups(root, "cpu")) {
    auto quota = number_in(folder / "cpu.cfs_quota_us");
    auto period = number_in(folder / "cpu.cfs_period_us");
    if (const auto both = read_file(folder / "cpu.max")) {
      const auto fields = split(trim(*both), ' ');
      quota = parse_number<std::uint64_t>(fields.front());
      period = parse_number<std::uint64_t>(fields.back());
    }
    if (quota && period.value_or(0) > 0) cpus = std::min(cpus, ceil_div(*quota, *period));
  }
  return static_cast<unsigned>(std::max<std::uint64_t>(cpus, 1));
}

std::uint64_t available_memory(const fs::path& root) {
  const auto kibibytes = number_in(root / "proc/meminfo", "MemAvailable:");
  std::uint64_t bytes =
      kibibytes ? *kibibytes * 1024 : sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const auto& folder : control_groups(root, "memory")) {
    auto limit = number_in(folder / "memory.max");
    if (!limit) limit = number_in(folder / "memory.limit_in_bytes");
    if (!limit) continue;
    // Cached files count as used too, but the kernel gives them up before it kills anything.
    const auto stat = folder / "memory.stat";
    const auto used = number_in(stat, "anon ").value_or(number_in(stat, "total_rss ").value_or(0));
    bytes = std::min(bytes, *limit - std::min(*limit, used));
  }
  return bytes;
}

std::optional<std::string> read_file(const fs::path& path) {
  std::error_code ignored;
  std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path, ignored)) return std::nullopt;
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace rb
