#include "cases/case.h"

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
  return {op, type, stride < 1 ? Geometry() : Geometry(n, stride, offset)};
}

const DeviceInfo& device_by_id(const std::vector<DeviceInfo>& devices, const std::string& id) {
  const auto found = std::ranges::find(devices, id, &DeviceInfo::id);
  if (found == devices.end()) throw DeviceError("there is no device " + id);
  return *found;
}

}  // namespace rb
