#include "results/benchmark_rows.h"

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>

#include "machine/statistics.h"

namespace rb {
namespace {

using Json = nlohmann::ordered_json;

double mean(const std::vector<double>& samples) {
  return std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
}

double statistic(std::string_view name, const std::vector<double>& samples) {
  if (name == "median") return *median(samples);
  const double centre = mean(samples);
  if (name == "mean") return centre;
  double squares = 0;
  for (const double sample : samples) squares += (sample - centre) * (sample - centre);
  const double deviation = std::sqrt(squares / static_cast<double>(samples.size() - 1));
  return name == "stddev" ? deviation : centre == 0 ? 0 : deviation / centre;
}

}  // namespace

std::vector<Json> benchmark_rows(const Record& record, std::size_t family) {
  const auto& repetitions = record.outcome.repetitions;
  const auto start_row = [&](const std::string& suffix, const char* run_type) -> Json {
    return {{"name", record.spec.name + suffix},
            {"family_index", family},
            {"per_family_instance_index", 0},
            {"run_name", record.spec.name},
            {"run_type", run_type},
            {"repetitions", repetitions.size()},
            {"threads", 1},
            {"time_unit", "ns"}};
  };

  std::vector<Json> rows;
  std::map<std::string, std::vector<double>> columns;
  for (const Repetition& repetition : repetitions) {
    Json row = start_row("", "iteration");
    row["repetition_index"] = rows.size();
    row["iterations"] = repetition.iterations;
    const auto put = [&](const char* key, double value) {
      row[key] = columns[key].emplace_back(value);
    };
    put("real_time", repetition.wall * 1e9);
    put("cpu_time", repetition.cpu * 1e9);
    put("bytes_per_second", static_cast<double>(record.workload.bytes()) / repetition.wall);
    if (repetition.device) put("device_time", *repetition.device * 1e9);
    rows.push_back(std::move(row));
  }
  if (repetitions.size() < 2) return rows;

  for (const std::string name : {"mean", "median", "stddev", "cv"}) {
    Json& row = rows.emplace_back(start_row("_" + name, "aggregate"));
    row["aggregate_name"] = name;
    row["aggregate_unit"] = name == "cv" ? "percentage" : "time";
    row["iterations"] = repetitions.size();
    for (const auto& [key, samples] : columns) {
      if (samples.size() == repetitions.size()) row[key] = statistic(name, samples);
    }
  }
  return rows;
}

}  // namespace rb
