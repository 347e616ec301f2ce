#include "suite/case.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "core/text.h"

namespace rb {

std::string Data::label() const {
  if (files.empty()) return std::string(info(generator).name);
  std::string stems;
  for (const auto& file : files) {
    stems += (stems.empty() ? "" : "+") + sanitised(std::filesystem::path(file).stem().string());
  }
  return "file:" + stems;
}

std::string Data::column_of(std::size_t file) const {
  return columns.empty() ? "" : columns[std::min(file, columns.size() - 1)];
}

Problem Workload::problem() const {
  if (stride < 1) return {op, type, 0, 1, 0};
  return {op, type, n, static_cast<std::uint64_t>(stride), offset};
}

Params Case::params() const {
  Params all = chosen;
  all.insert(preset.begin(), preset.end());
  return all;
}

std::string case_name(const Workload& workload, const std::string& strategy,
                      const Params& renaming) {
  Params pairs = renaming;
  if (!workload.cold) pairs["cache"] = "warm";
  for (const auto& column : workload.data.columns) {
    std::string& names = pairs["column"];
    names += (names.empty() ? "" : "+") + sanitised(column);
  }
  if (workload.offset != 0) pairs["offset"] = std::to_string(workload.offset);
  if (workload.data.seed != Data{}.seed) pairs["seed"] = std::to_string(workload.data.seed);
  if (workload.stride != 1) pairs["stride"] = std::to_string(workload.stride);

  std::string name =
      fmt::format("{}/{}/{}/{}/{}/{}", info(workload.op).name, info(workload.type).name, strategy,
                  workload.device, workload.data.label(), workload.n);
  for (const auto& [key, value] : pairs) {
    // A macro of a user's kernel may hold a slash, which would start another part.
    name += fmt::format("/{}:{}", key, fmt::join(split(value, '/'), "%2F"));
  }
  return name;
}

}  // namespace rb
