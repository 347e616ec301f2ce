#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "catalogue/catalogue.h"
#include "cli/options.h"
#include "machine/fleet.h"
#include "results/result_document.h"
#include "worker/race_detector.h"
#include "worker/worker.h"

namespace rb {

// What every command that touches devices begins with: the strategies, a worker, and the devices
// that this process is to use.
class Session {
 public:
  explicit Session(const Options& options);

  // Runs `work`, which adds to the document and calls `checkpoint` as it goes, and keeps the result
  // file up to date if it `has_file`. `conclude` runs after the work, whole or interrupted.
  using Checkpoint = std::function<void()>;
  void record(bool has_file, ResultDocument& document,
              const std::function<void(const Checkpoint&)>& work,
              const std::function<void()>& conclude) const;

  // Moves the worker into Python if one of these strategies needs that. Throws UsageError.
  void prepare_worker_for(const Words& strategies);

  // Throws UsageError if writing to `path`, as `flag` asks, would replace one of the inputs.
  void refuse_if_input(std::string_view flag, const std::string& path) const;

  // False for a device that another rank is to use.
  [[nodiscard]] bool owns(const std::string& device) const;

  [[nodiscard]] RunContext context(const Settings& settings, bool budgeted) const;

  Catalogue catalogue;
  std::optional<RaceDetector> race_detector;  // with --races
  Worker worker;
  std::optional<Rank> rank;
  std::vector<DeviceInfo> selected;  // by --device
  std::vector<DeviceInfo> devices;   // of those, this rank's
  std::vector<std::string> warnings;
  std::set<std::string> inputs;  // files that the result must not replace

 private:
  const Options& options_;
};

}  // namespace rb
