// The format of a tuning file.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "api/tuning.h"

namespace rb {

inline constexpr int kTuningVersion = 1;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TuningKey, backend, device, strategy, op, type, size_class,
                                   stride, cache, fixed, form)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tuning, key, driver, kernel_digest, params, n, seconds,
                                   default_seconds)

struct TuningContent {
  nlohmann::json winners = nlohmann::json::array();
  std::string fault;  // why the file cannot be used, if it cannot
  bool is_newer = false;
};

TuningContent read_tuning_file(const std::string& path);

// Empty for an entry that is damaged.
std::optional<Tuning> tuning_of(const nlohmann::json& entry);
std::vector<Tuning> sound_entries(const TuningContent& content);

}  // namespace rb
