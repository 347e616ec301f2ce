#include "select/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "api/json_file.h"
#include "cases/axes.h"
#include "core/names.h"
#include "results/result_document.h"
#include "select/geometries.h"

namespace rb {
namespace {

using nlohmann::json;

Params params_of(const json& object) {
  Params params;
  for (const auto& item : object.items()) {
    params[item.key()] =
        item.value().is_string() ? item.value().get<std::string>() : item.value().dump();
  }
  return params;
}

Settings settings_of(const json& stored) {
  Settings settings;
  stored.at("repetitions").get_to(settings.repetitions);
  stored.at("min_time").get_to(settings.min_time);
  settings.iterations = stored.value("iterations", settings.iterations);
  if (!stored.at("budget").is_null()) stored.at("budget").get_to(settings.budget);
  stored.at("timeout").get_to(settings.timeout);
  stored.at("tolerance").get_to(settings.tolerance);
  if (settings.repetitions < 1 || settings.timeout <= 0) throw UsageError("its settings are bad");
  return settings;
}

// Ids shift when a driver is added, so devices pair by back end and name, in order. Failing that,
// a CPU pairs with a CPU: a driver may put its version or its vector width in the name.
std::map<std::string, const DeviceInfo*> pair_devices(const json& stored,
                                                      const std::vector<DeviceInfo>& devices) {
  std::map<std::string, const DeviceInfo*> pairs;
  std::set<std::string> taken;
  for (const bool by_name : {true, false}) {
    for (const json& old : stored) {
      const auto same = std::ranges::find_if(devices, [&](const DeviceInfo& device) {
        return !taken.contains(device.id) && old.at("backend") == name_of(device.backend) &&
               (by_name ? old.at("name") == device.name
                        : old.at("kind") == "cpu" && device.is_cpu());
      });
      if (same != devices.end() && pairs.emplace(old.at("id"), &*same).second)
        taken.insert(same->id);
    }
  }
  return pairs;
}

Workload workload_of(const json& stored, const DeviceInfo& device) {
  Workload workload;
  Data& data = workload.data;
  stored.at("files").get_to(data.files);
  if (const json& first = stored.at("column"); !first.is_null()) data.columns.push_back(first);
  if (const json second = stored.value("second_column", json()); !second.is_null()) {
    data.columns.resize(1);  // a first array that is not text has no column
    data.columns.push_back(second);
  }
  if (const json file = stored.value("segments_file", json()); !file.is_null())
    file.get_to(workload.segments.file);
  for (const Axis& axis : axes()) {
    // An older file lacks the axes that came after it.
    if (!axis.has_fixed_place() && stored.value(axis.field, json()).is_null()) continue;
    const json& value = stored.at(axis.field);
    axis.set(workload, axis.kind == Axis::kShape    ? shape_text(value.get<Shape>())
                       : axis.kind == Axis::kNumber ? value.dump()
                                                    : value.get<std::string>());
  }
  workload.device = device.id;
  if (static_cast<double>(workload.n) * static_cast<double>(workload.stride) > kMostElements) {
    throw UsageError("a case is larger than 2^48 elements");
  }
  if (workload.axis && workload.shape.empty()) throw UsageError("a case has an axis but no shape");
  return workload.shape.empty() ? workload : shaped(workload, workload.shape);
}

Baseline baseline_of(const json& document, const std::vector<DeviceInfo>& devices,
                     const Catalogue& catalogue) {
  const json& context = document.at("context");
  if (context.at("schema_version").get<int>() > kSchemaVersion) {
    throw UsageError("a newer reducebench wrote it; upgrade this one");
  }
  Baseline baseline{{}, settings_of(context.at("settings")), {}};
  const auto pairs = pair_devices(document.at("devices"), devices);
  for (const json& old : document.at("devices")) {
    if (!pairs.contains(old.at("id"))) baseline.absent_devices.push_back(old.at("name"));
  }

  const Words strategies = catalogue.names();
  std::optional<Workload> previous;  // as stored: counting segments takes time
  for (const json& stored : document.at("cases")) {
    const auto pair = pairs.find(stored.at("device"));
    if (pair == pairs.end()) continue;
    if (Workload next = workload_of(stored, *pair->second); std::exchange(previous, next) != next) {
      if (next.segments.given()) next.segments = counted(next.segments, next.n, next.data.seed);
      baseline.schedule.push_back({next, {}});
    }
    const Workload& workload = baseline.schedule.back().workload;
    const std::string strategy = stored.at("strategy");
    if (std::ranges::count(strategies, strategy) == 0) {
      throw UsageError(
          fmt::format("its strategy '{}' is unknown; give its --kernel or --function", strategy));
    }
    Case spec = make_case(workload, *pair->second, catalogue, strategy,
                          params_of(stored.at("chosen_params")));
    spec.preset = params_of(stored.at("params"));
    spec.tuned = stored.at("tuned");
    spec.budgeted = stored.at("reason_code") == "budget";
    baseline.schedule.back().cases.push_back(std::move(spec));
  }
  return baseline;
}

}  // namespace

Baseline read_baseline(const std::string& path, const std::vector<DeviceInfo>& devices,
                       const Catalogue& catalogue) {
  try {
    return baseline_of(read_json_file(path), devices, catalogue);
  } catch (const json::exception& fault) {
    const std::string_view cause = fault.what();  // "[json.exception.ID] key 'n' not found"
    throw UsageError(fmt::format("--like {}: it is not a result file of reducebench:{}", path,
                                 cause.substr(cause.find(']') + 1)));
  } catch (const UsageError& fault) {
    throw UsageError(fmt::format("--like {}: {}", path, fault.what()));
  }
}

}  // namespace rb
