#include "api/tuning_json.h"

#include "api/json_file.h"
#include "core/text.h"

namespace rb {

using nlohmann::json;

TuningContent read_tuning_file(const std::string& path) {
  TuningContent content;
  try {
    const json document = read_json_file(path);
    content.is_newer = document.at("tuning_version").get<std::int64_t>() > kTuningVersion;
    if (content.is_newer) throw UsageError("a newer reducebench wrote it");
    content.winners = document.at("winners").get<json::array_t>();
  } catch (const json::exception&) {
    content.fault = "it is not a tuning file";
  } catch (const UsageError& fault) {
    content.fault = fault.what();
  }
  return content;
}

std::optional<Tuning> tuning_of(const json& entry) {
  try {
    json filled = entry;
    filled.at("key").emplace("form", name_of(Form::whole));  // an older file has no other
    const auto tuning = filled.get<Tuning>();
    // A parameter becomes a line of source.
    for (const auto& [name, value] : tuning.params) {
      if (sanitised(name) != name || printable(value) != value) return std::nullopt;
    }
    return tuning;
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

std::vector<Tuning> sound_entries(const TuningContent& content) {
  std::vector<Tuning> tunings;
  for (const json& entry : content.winners) {
    if (auto tuning = tuning_of(entry)) tunings.push_back(std::move(*tuning));
  }
  return tunings;
}

}  // namespace rb
