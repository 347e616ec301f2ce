#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "api/tuning.h"
#include "select/schedule.h"

namespace rb {

// Whatever is amiss with the file's content becomes a warning.
class TuningFile {
 public:
  // `flag` is --tuning: a path, "none", or empty for the file in the user's cache folder.
  explicit TuningFile(const std::string& flag);

  [[nodiscard]] bool is_none() const { return path_.empty(); }
  [[nodiscard]] std::string path() const { return path_.string(); }

  std::vector<Tuning> read(std::vector<std::string>& warnings) const;

  // Throws UsageError if add() would fail, so that no search is wasted.
  void require_writable() const;
  // Replaces the winner for the same key and driver. Other processes may be adding theirs.
  void add(const Tuning& tuning, std::vector<std::string>& warnings) const;

 private:
  std::filesystem::path path_;
  bool named_;
};

TuningSubject tuning_subject(const Workload& workload, const Case& spec, const DeviceInfo& device,
                             const Catalogue& catalogue);

// Gives each case its winner from the file, if it has one that is not stale.
void apply_tuning(Schedule& schedule, const TuningFile& file,
                  const std::vector<DeviceInfo>& devices, const Catalogue& catalogue,
                  std::vector<std::string>& warnings);

}  // namespace rb
