#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/record.h"
#include "tune/tasks.h"
#include "worker/worker.h"

namespace rb {

struct TuningResult {
  Record standard;               // the default parameters
  std::optional<Params> winner;  // empty if nothing was verified
  double seconds = 0;
  double default_seconds = 0;  // 0 if the default was not verified
  std::size_t tried = 0;
  std::vector<Record> faults;  // candidates that were wrong, or an error
};

class Tuner {
 public:
  Tuner(Worker& worker, const Catalogue& catalogue, const Settings& settings, bool device_clock)
      : worker_(worker), catalogue_(catalogue), settings_(settings), device_clock_(device_clock) {}

  // Always tries the default, however short the time. Throws Interrupted.
  TuningResult tune(const TuningTask& task, const DeviceInfo& device, double seconds);

  // Called after each batch, with the number of candidates so far.
  std::function<void(std::size_t tried, const Params& leader)> on_progress;

 private:
  Worker& worker_;
  const Catalogue& catalogue_;
  Settings settings_;
  bool device_clock_;
  std::map<std::string, Params> last_winners_;  // by device and strategy
};

}  // namespace rb
