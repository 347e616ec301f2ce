#include "cli/console/cells.h"

#include <fmt/format.h>

#include <algorithm>

#include "cases/axes.h"
#include "core/text.h"

namespace rb {

std::string strategy_label(const Record& record) {
  const Case& spec = record.spec;
  return spec.chosen.empty() ? spec.strategy : spec.strategy + " " + format_params(spec.chosen);
}

std::string geometry_label(const Workload& workload) {
  const Shape& shape = workload.shape;
  if (workload.segments.given()) return "segments " + workload.segments_label();
  if (!workload.axis) return shape.empty() ? "" : "all of " + format_shape(shape);
  if (shape.size() != 2) {
    // Without its first extent, which grows with the size.
    const std::string rest = format_shape({shape.begin() + 1, shape.end()});
    return fmt::format("axis {} of n{}{}", *workload.axis, rest.empty() ? "" : "x", rest);
  }
  const std::string width = format_shape({shape[1]});
  return workload.axis == 1 ? "rows of " + width : width + (shape[1] == 1 ? " column" : " columns");
}

std::string input_label(const Workload& workload) {
  std::string label = fmt::format("{} of {}, {}", info(workload.op).name, info(workload.type).name,
                                  workload.data.label());
  for (const auto& [field, value] : unusual_axes(workload.without_geometry())) {
    label += fmt::format(", {} {}", field, value);
  }
  const std::string geometry = geometry_label(workload);
  return geometry.empty() ? label : label + ", " + geometry;
}

bool is_out_of_place(const Record& record) {
  return !record.workload.is_whole() && record.outcome.reason_code == Reason::unsupported;
}

std::string format_shape(const Shape& shape) {
  std::string text;
  for (const std::uint64_t extent : shape) {
    if (!text.empty()) text += 'x';
    text += extent < 1 << 16 ? std::to_string(extent) : format_count(extent);
  }
  return text;
}

std::string format_ulps(std::optional<double> ulps) {
  if (!ulps) return "";
  if (*ulps == 0) return "0";
  return *ulps < 9.95  ? fmt::format("{:.1f}", *ulps)
         : *ulps < 1e5 ? fmt::format("{:.0f}", *ulps)
                       : fmt::format("{:.0e}", *ulps);
}

std::string format_time(std::optional<double> seconds) {
  return seconds ? format_seconds(*seconds) : "";
}

std::string format_speed(const Record& record, std::optional<double> seconds) {
  if (!(seconds > 0)) return "";
  const double rate = static_cast<double>(record.workload.bytes()) / *seconds / 1e9;
  return fmt::format("{:.{}f}", rate, rate < 0.995 ? 2 : rate < 99.95 ? 1 : 0);
}

std::string format_share(const Outcome& outcome) {
  return outcome.ceiling_fraction ? fmt::format("{:.0f}%", 100 * *outcome.ceiling_fraction) : "";
}

std::string format_invariance(const Outcome& outcome) {
  return !outcome.batch_invariant ? "" : *outcome.batch_invariant ? "yes" : "no";
}

Cell status_cell(const Outcome& outcome) {
  const Style style = outcome.status == Status::ok           ? Style::plain
                      : outcome.status == Status::inaccurate ? Style::warning
                      : outcome.status == Status::skipped    ? Style::faint
                                                             : Style::bad;
  return {std::string(name_of(outcome.status)), style};
}

}  // namespace rb
