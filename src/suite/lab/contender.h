#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/strategy.h"
#include "suite/lab/arena.h"
#include "suite/record.h"

namespace rb {

struct Call {
  Value value;
  double seconds;
};

// A strategy made ready for one problem, and what has become of it so far.
class Contender {
 public:
  // `place` is what the heartbeat calls it. A refusal or a failed build ends up in `outcome`.
  Contender(const Strategy& strategy, const Params& params, const Problem& problem, Arena& arena,
            int place = Heartbeat::kNobody);

  [[nodiscard]] bool can_run() const { return reducer_ != nullptr; }
  [[nodiscard]] bool blocks() const { return reducer_->blocks; }
  [[nodiscard]] const Rules& rules() const { return rules_; }
  [[nodiscard]] double last_seconds() const { return last_seconds_; }

  Call call(const Input& input);
  // The same in device time; empty seconds if the device has no such clock.
  std::pair<Value, std::optional<double>> call_on_device_clock(const Input& input);
  std::optional<std::string> trespass() { return reducer_->trespass(); }

  Outcome outcome;

 private:
  void arm(const Input& input);

  Arena* arena_;
  Rules rules_;
  int place_;
  std::unique_ptr<Reducer> reducer_;
  bool called_ = false;
  double last_seconds_ = 0;
};

using Contenders = std::vector<Contender*>;

}  // namespace rb
