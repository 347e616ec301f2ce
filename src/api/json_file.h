#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace rb {

// Throws UsageError, whose message leaves the file for the caller to name.
nlohmann::json read_json_file(const std::string& path);

}  // namespace rb
