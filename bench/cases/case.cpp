#include "cases/case.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "core/text.h"

namespace rb {
namespace {

std::string stem_of(const std::string& file) {
  return sanitised(std::filesystem::path(file).stem().string());
}

}  // namespace

std::string Data::label() const {
  if (files.empty()) return std::string(info(generator).name);
  std::string stems;
  for (const auto& file : files) stems += (stems.empty() ? "" : "+") + stem_of(file);
  return "file:" + stems;
}

std::string Data::column_of(std::size_t file) const {
  return columns.empty() ? "" : columns[std::min(file, columns.size() - 1)];
}

std::string shape_text(const Shape& shape) { return fmt::format("{}", fmt::join(shape, "x")); }

std::uint64_t elements_in(const Shape& shape) {
  std::uint64_t product = 1;
  for (const std::uint64_t extent : shape) {
    if (extent > kMostElements / product) {
      throw UsageError(fmt::format("the shape {} is too large: the limit is {} elements",
                                   shape_text(shape), format_count(kMostElements)));
    }
    product *= std::max<std::uint64_t>(extent, 1);
  }
  return std::ranges::count(shape, 0) > 0 ? 0 : product;
}

std::string Workload::segments_label() const {
  return segments.file.empty() ? segments.generator : "file:" + stem_of(segments.file);
}

Shape Workload::output_shape() const {
  if (!axis) return segments.given() ? Shape{segments.count} : Shape();
  Shape kept = shape;
  kept.erase(kept.begin() + *axis);
  return kept;
}

Problem Workload::problem() const {
  const Geometry geometry = axis ? Geometry::over(shape, {*axis}, {}, offset)
                            : segments.given()
                                ? Geometry::segments(n, segments.count, segments.type)
                            : stride < 1 ? Geometry()
                                         : Geometry(n, stride, offset);
  return {.op = op, .type = type, .geometry = geometry, .ddof = ddof};
}

bool Workload::can_be_exported() const {
  return is_whole() || (axis && std::min(problem().outputs(), problem().length()) >= 2);
}

std::uint64_t Workload::bytes() const {
  const Problem all = problem();
  if (is_whole()) return all.element_bytes();
  const std::uint64_t unread = segments.left_out * info(type).bytes * info(op).inputs();
  return all.element_bytes() - unread + all.offsets_bytes() + all.output_bytes();
}

Workload Workload::without_geometry() const {
  Workload rest = *this;
  rest.n = 0;
  rest.shape.clear();
  rest.axis.reset();
  rest.segments = {};
  return rest;
}

const DeviceInfo& device_by_id(const std::vector<DeviceInfo>& devices, const std::string& id) {
  const auto found = std::ranges::find(devices, id, &DeviceInfo::id);
  if (found == devices.end()) throw DeviceError("there is no device " + id);
  return *found;
}

std::size_t ordinal_of(const DeviceInfo& device) {
  return parse_number<std::size_t>(split(device.id, ':').back()).value_or(0);
}

}  // namespace rb
