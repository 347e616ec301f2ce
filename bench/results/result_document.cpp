#include "results/result_document.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "cases/axes.h"
#include "core/text.h"
#include "machine/google_benchmark.h"
#include "machine/statistics.h"
#include "machine/version.h"
#include "results/benchmark_rows.h"

namespace rb {
namespace {

using Json = nlohmann::ordered_json;

// NaN and infinity are written as null, and bytes that are not UTF-8 as U+FFFD.
std::string text_of(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json params_json(const Params& params) {
  Json object = Json::object();
  for (const auto& [name, value] : params) {
    const auto number = parse_number<std::int64_t>(value);
    object[name] = number && std::to_string(*number) == value ? Json(*number) : Json(value);
  }
  return object;
}

Json axis_json(const Axis& axis, const Workload& workload) {
  const std::string text = axis.get(workload);
  if (axis.is_optional && text.empty()) return {};
  if (axis.kind == Axis::kShape) return workload.shape;
  return axis.kind == Axis::kNumber ? Json::parse(text) : Json(text);
}

Json case_json(const Record& record) {
  const auto& [workload, spec, outcome] = record;
  Json entry = {{"name", spec.name}, {"strategy", spec.strategy}};
  for (const Axis& axis : axes()) entry[axis.field] = axis_json(axis, workload);
  if (info(workload.op).family != Family::variance) entry["ddof"] = nullptr;
  entry.update({{"outputs", workload.problem().outputs()},
                {"files", workload.data.files},
                {"segments_file", or_null(workload.segments.file)},
                {"column", or_null(workload.data.column_of(0))},
                {"second_column",
                 workload.data.columns.size() == 2 ? Json(workload.data.columns[1]) : Json()},
                {"input_digest", or_null(outcome.input_digest)},
                {"params", params_json(outcome.params)},
                {"chosen_params", spec.chosen},
                {"tuned", spec.tuned},
                {"peer", spec.peer},
                {"notes", outcome.notes},
                {"status", name_of(outcome.status)},
                {"reason", or_null(outcome.reason)},
                {"reason_code", or_null(std::string(name_of(outcome.reason_code)))},
                {"caveats", outcome.caveats},
                {"output_index", or_null(outcome.output_index)},
                {"output_digest", or_null(outcome.output_digest)},
                {"value", or_null(outcome.value)},
                {"expected", or_null(outcome.expected)},
                {"ulp_error", or_null(outcome.ulp_error)},
                {"relative_error", or_null(outcome.relative_error)},
                {"repeatable", or_null(outcome.repeatable)},
                {"batch_invariant", or_null(outcome.batch_invariant)},
                {"seconds", or_null(outcome.seconds)},
                {"device_seconds", or_null(outcome.device_seconds)},
                {"upload_seconds", or_null(outcome.upload_seconds)},
                {"reference_seconds", or_null(outcome.reference_seconds)},
                {"predicted_seconds", or_null(outcome.predicted_seconds)},
                {"bytes", workload.bytes()},
                {"ceiling_bytes_per_second", or_null(outcome.ceiling_bytes_per_second)},
                {"ceiling_fraction", or_null(outcome.ceiling_fraction)},
                {"load", or_null(outcome.load)},
                {"disturbed", outcome.disturbed}});
  return entry;
}

Json device_json(const DeviceInfo& device, const Catalogue& catalogue) {
  Json libraries = Json::object();
  for (const auto& strategy : catalogue.strategies()) {
    const StrategyInfo& about = strategy->info();
    if (!about.version.empty() && catalogue.find(about.name, device.backend) == strategy) {
      libraries[about.library] = about.version;
    }
  }
  const Limits& limits = device.limits;
  return {{"id", device.id},
          {"name", device.name},
          {"physical_id", device.physical_id},
          {"backend", name_of(device.backend)},
          {"kind", device.kind},
          {"vendor", device.vendor},
          {"driver", device.driver},
          {"limits",
           {{"compute_units", limits.compute_units},
            {"max_group_size", limits.max_group_size},
            {"memory_bytes", limits.memory_bytes},
            {"max_allocation_bytes", limits.max_allocation_bytes},
            {"local_memory_bytes", limits.local_memory_bytes},
            {"cache_bytes", limits.cache_bytes}}},
          {"features", device.features},
          {"ceiling", nullptr},
          {"libraries", libraries}};
}

Json ceiling_json(const Calibration& calibration, std::vector<double> seen) {
  if (calibration.bytes_per_second <= 0) return {};
  seen.push_back(calibration.bytes_per_second);
  return {{"bytes_per_second", *median(seen)},
          {"clock", calibration.device_clock ? "device" : "wall"},
          {"shape", format_params(calibration.shape)}};
}

Json context_json(const std::string& machine, const RunContext& run) {
  Json context = Json::parse(machine).at("context");
  std::vector<std::string> quoted;
  quoted.reserve(run.arguments.size());
  for (const auto& argument : run.arguments) quoted.push_back(shell_quoted(argument));
  const Settings& settings = run.settings;
  context.update({{"executable", run.arguments.front()},
                  {"schema_version", kSchemaVersion},
                  {"reducebench_version", kBuild.version},
                  {"commit", kBuild.commit},
                  {"compiler", kBuild.compiler},
                  {"build_type", kBuild.type},
                  {"command", run.command},
                  {"command_line", fmt::format("{}", fmt::join(quoted, " "))},
                  {"labels", run.labels},
                  {"rank", or_null(run.rank)},
                  {"settings",
                   {{"repetitions", settings.repetitions},
                    {"min_time", settings.min_time},
                    {"iterations", settings.iterations},
                    {"budget", run.budgeted ? Json(settings.budget) : Json()},
                    {"timeout", settings.timeout},
                    {"tolerance", settings.tolerance}}}});
  return context;
}

}  // namespace

ResultDocument::ResultDocument(RunContext context, std::vector<DeviceInfo> devices,
                               const Catalogue& catalogue)
    : context_(std::move(context)),
      devices_(std::move(devices)),
      catalogue_(catalogue),
      machine_(benchmark_context()) {}

void ResultDocument::add(const Record& record) {
  cases_.push_back(text_of(case_json(record)));
  if (const Notes& notes = record.outcome.notes;
      notes.contains(kArraysNote) && notes.contains(kVersionNote))
    python_libraries_[record.workload.device][notes.at(kArraysNote)] = notes.at(kVersionNote);
  if (record.outcome.repetitions.empty()) return;
  for (const Json& row : benchmark_rows(record, families_)) benchmarks_.push_back(text_of(row));
  ++families_;
  if (const auto ceiling = record.outcome.ceiling_bytes_per_second) {
    auto& seen = ceilings_seen_[record.workload.device];
    if (seen.empty() || seen.back() != *ceiling) seen.push_back(*ceiling);
  }
}

void ResultDocument::add(const CheckRecord& check) {
  checks_.push_back(text_of({{"name", check.name},
                             {"device", check.device},
                             {"status", name_of(check.outcome.status)},
                             {"reason", or_null(check.outcome.reason)},
                             {"expected", or_null(check.outcome.expected)},
                             {"got", or_null(check.outcome.got)},
                             {"reproduce", or_null(check.reproduce)},
                             {"seconds", check.seconds}}));
}

std::string ResultDocument::text() const {
  Json context = context_json(machine_, context_);
  context["warnings"] = warnings;
  context["complete"] = complete;

  std::vector<std::string> devices;
  for (const DeviceInfo& device : devices_) {
    Json entry = device_json(device, catalogue_);
    if (const auto used = python_libraries_.find(device.id); used != python_libraries_.end())
      entry["libraries"].update(Json(used->second));
    if (const auto calibration = calibrations.find(device.id); calibration != calibrations.end()) {
      const auto seen = ceilings_seen_.find(device.id);
      entry["ceiling"] = ceiling_json(
          calibration->second, seen == ceilings_seen_.end() ? std::vector<double>() : seen->second);
    }
    devices.push_back(text_of(entry));
  }

  // One entry a line, for grep and diff.
  return fmt::format(
      "{{\n\"context\": {},\n\"devices\": [\n{}\n],\n\"cases\": [\n{}\n],\n\"checks\": [\n{}\n],\n"
      "\"benchmarks\": [\n{}\n]\n}}\n",
      text_of(context), fmt::join(devices, ",\n"), fmt::join(cases_, ",\n"),
      fmt::join(checks_, ",\n"), fmt::join(benchmarks_, ",\n"));
}

}  // namespace rb
