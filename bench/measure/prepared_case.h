#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "cases/adapter.h"
#include "cases/record.h"
#include "functions/interpreter.h"
#include "measure/input_buffer.h"
#include "reducebench/plan.h"

namespace rb {

struct Call {
  Value value;  // the answer of a whole array; otherwise the outputs' digest
  double seconds;
};

struct Subject {
  const Strategy& strategy;
  Params params;
  Problem problem;
  int place = Heartbeat::kNobody;  // what the heartbeat calls it
  SourcePtr offsets{};             // of segments

  [[nodiscard]] Subject resized(std::uint64_t n) const {
    return {strategy, params, problem.resized(n), place};
  }
};

// A strategy made ready for one problem, and what has become of it so far.
class PreparedCase {
 public:
  // A refusal or a failed build ends up in `outcome`. A function is called once, on an input
  // that overwrites the buffer.
  PreparedCase(Subject what, InputBuffer& buffer);

  [[nodiscard]] bool can_run() const { return can_run_; }
  [[nodiscard]] bool blocks() const { return adapter_ != nullptr && adapter_->blocks; }
  [[nodiscard]] bool is_function() const { return function_ != nullptr; }
  [[nodiscard]] NarrowType narrow_type() const { return narrow_type_; }
  [[nodiscard]] double last_seconds() const { return last_seconds_; }

  Call call(const Input& input);
  // The same in device time; empty seconds if the device has no such clock.
  std::pair<Value, std::optional<double>> call_on_device_clock(const Input& input);

  // These are of the last call. A whole array's one output counts too.
  [[nodiscard]] std::span<const std::byte> outputs() const;
  [[nodiscard]] std::optional<std::string> stray_write() const;

  const Subject subject;
  Outcome outcome;

 private:
  std::optional<Skip> prepare();
  void rehearse();
  // One call is these four in turn. The middle two are timed.
  void arm(const Input& input);
  void enqueue() const;
  void await();
  Value collect(const Input& input);

  InputBuffer& buffer_;
  Queue queue_;  // its own, so that a kernel that spoils the queue's state harms no other case
  std::optional<Plan> plan_;
  std::shared_ptr<const Reducer> foreign_;  // in place of a plan, for code unlike ours
  const Adapter* adapter_ = nullptr;        // the same, if it is one
  const FunctionCall* function_ = nullptr;  // likewise
  NarrowType narrow_type_;
  Buffer workspace_;
  std::optional<OutputBuffer> output_;  // of a whole array; other outputs lie beside the input
  Value answer_;
  OutputsPtr outputs_;
  std::optional<Buffer> own_x_, own_y_;
  Operands operands_;
  bool can_run_ = false;
  bool called_ = false;
  double last_seconds_ = 0;
};

using PreparedCases = std::vector<PreparedCase*>;

}  // namespace rb
