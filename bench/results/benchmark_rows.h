#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "cases/record.h"

namespace rb {

// A timed case as Google Benchmark would write it: a row for each repetition, then the aggregates.
// `family` counts the timed cases before it.
std::vector<nlohmann::ordered_json> benchmark_rows(const Record& record, std::size_t family);

}  // namespace rb
