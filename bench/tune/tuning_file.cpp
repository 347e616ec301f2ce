#include "tune/tuning_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "api/tuning_json.h"
#include "core/machine.h"
#include "core/names.h"
#include "core/text.h"
#include "inputs/atomic_file.h"
#include "inputs/file.h"

namespace rb {

namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// A file that is not there has no winners, and no fault.
TuningContent content_of(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored) ? read_tuning_file(path) : TuningContent();
}

// On a file beside it, because the file itself is replaced. It lasts while the result does.
File lock(const fs::path& path) {
  const std::string name = fs::weakly_canonical(path).string() + ".lock";
  const int descriptor = open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0 || TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX)) != 0) {
    throw UsageError(fmt::format("cannot lock {}: {}; name another file with --tuning", name,
                                 std::strerror(errno)));
  }
  return {descriptor, name};
}

void refuse_newer(const TuningContent& content, const fs::path& path) {
  if (!content.is_newer) return;
  throw UsageError(fmt::format("{}: {}; upgrade, or name another file with --tuning", path.string(),
                               content.fault));
}

fs::path set_aside(const fs::path& path) {
  fs::path spare = path.string() + ".damaged";
  for (int k = 2; fs::exists(spare); ++k) spare = fmt::format("{}.damaged{}", path.string(), k);
  fs::copy_file(path, spare);
  return spare;
}

}  // namespace

TuningFile::TuningFile(const std::string& flag) : named_(!flag.empty()) {
  if (named_) {
    if (lower(flag) != "none") path_ = flag;
  } else if (const auto cache = environment("XDG_CACHE_HOME"); cache && cache->starts_with('/')) {
    path_ = fs::path(*cache) / "reducebench/tuning.json";
  } else if (const auto home = environment("HOME")) {
    path_ = fs::path(*home) / ".cache/reducebench/tuning.json";
  }
}

std::vector<Tuning> TuningFile::read(std::vector<std::string>& warnings) const {
  if (is_none()) return {};
  TuningContent content = content_of(path_);
  std::error_code ignored;
  if (named_ && !fs::exists(path_, ignored)) content.fault = "there is no such file";
  if (!content.fault.empty()) {
    warnings.push_back(fmt::format("the tuning file {} is not used: {}; run `reducebench tune`",
                                   path(), content.fault));
  }
  std::vector<Tuning> tunings = sound_entries(content);
  if (const auto damaged = content.winners.size() - tunings.size(); damaged > 0) {
    warnings.push_back(fmt::format("the tuning file {} has damaged entries, which are not used: {}",
                                   path(), damaged));
  }
  return tunings;
}

void TuningFile::require_writable() const {
  if (is_none()) return;
  std::error_code ignored;  // the next line says what is wrong
  if (!named_) fs::create_directories(path_.parent_path(), ignored);
  if (!AtomicFile(path_).is_replaceable()) {
    throw UsageError(fmt::format("--tuning {}: name a regular file, or none", path()));
  }
  lock(path_);
  refuse_newer(content_of(path_), path_);
}

void TuningFile::add(const Tuning& tuning, std::vector<std::string>& warnings) const {
  if (is_none()) return;
  const File held = lock(path_);
  const TuningContent content = content_of(path_);
  refuse_newer(content, path_);
  if (!content.fault.empty() && !fs::is_empty(path_)) {
    warnings.push_back(fmt::format("the tuning file {} was started afresh: {}; the old one is {}",
                                   path(), content.fault, set_aside(path_).string()));
  }
  json winners = json::array();
  for (const json& entry : content.winners) {
    const auto old = tuning_of(entry);
    if (!old || old->key != tuning.key || old->driver != tuning.driver) winners.push_back(entry);
  }
  winners.push_back(tuning);
  const json document = {{"tuning_version", kTuningVersion}, {"winners", winners}};
  AtomicFile(path_).replace(document.dump(1, ' ', false, json::error_handler_t::replace) + '\n');
}

TuningSubject tuning_subject(const Workload& workload, const Case& spec, const DeviceInfo& device,
                             const Catalogue& catalogue) {
  return {*catalogue.find(spec.strategy, device.backend), workload.problem(), device, spec.chosen,
          workload.cold};
}

void apply_tuning(Schedule& schedule, const TuningFile& file,
                  const std::vector<DeviceInfo>& devices, const Catalogue& catalogue,
                  std::vector<std::string>& warnings) {
  const std::vector<Tuning> winners = file.read(warnings);
  for (CaseGroup& group : schedule) {
    const DeviceInfo& device = device_by_id(devices, group.workload.device);
    for (Case& spec : group.cases) {
      if (spec.skip) continue;
      const auto [params, stale] =
          tuning_subject(group.workload, spec, device, catalogue).match(winners);
      spec.tuned = params.has_value();
      spec.preset = params.value_or(Params());
      if (!stale) continue;
      const auto warning = fmt::format(
          "the tuning of {} on {} in {} is stale, and is not used: the kernel or the driver has "
          "changed; run `reducebench tune` again",
          spec.strategy, device.id, file.path());
      add_once(warnings, warning);
    }
  }
}

}  // namespace rb
