#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "core/device.h"
#include "core/problem.h"
#include "core/value.h"

namespace rb {

using Params = std::map<std::string, std::string>;  // upper-case name to value
using Notes = std::map<std::string, std::string>;

struct Parameter {
  std::string name;
  std::string default_value;
  std::vector<std::string> candidates;  // what `tune` tries
  std::string description;
};

// Every array in an input buffer starts at a multiple of this many bytes.
inline constexpr std::uint64_t kArrayAlignment = 512;

// Where a problem's arrays lie. `x` and `y` count elements from the start of the buffer and do not
// include the problem's offset. With one input, `y` equals `x`.
struct Input {
  Buffer* buffer;
  std::uint64_t x;
  std::uint64_t y;
};

// A strategy made ready for one problem on one device: compiled code and scratch memory.
// One call is arm(), enqueue(), result(); the last two are timed.
class Reducer {
 public:
  virtual ~Reducer() = default;

  // Fills the output with kPoisonWord, so that a stale answer cannot pass, and waits for that.
  virtual void arm(const Input& input) = 0;
  // Submits all of the work, and allocates nothing.
  virtual void enqueue(const Input& input) = 0;
  // Waits until the answer is in host memory.
  virtual Result result() = 0;

  // What the last call wrote outside its buffers, where the reducer can tell.
  virtual std::optional<std::string> trespass() { return std::nullopt; }

  Params params;        // every parameter, as resolved
  Notes notes;          // what a reader of the result should know: "atomic" = "native"
  bool blocks = false;  // enqueue() waits for the device, so it has no device time
};

// Why a strategy cannot run a problem. `reason` is a sentence without a full stop.
struct Skip {
  std::string reason;
  std::string code = "unsupported";
};

using Prepared = std::variant<std::unique_ptr<Reducer>, Skip>;

// What a strategy promises, where that differs from the operator's definition.
struct Rules {
  bool correctly_rounded = false;  // float sums must match bit for bit
  bool any_tied_index = false;     // may return any of several equal winners
  bool nan_undefined = false;      // promises nothing once the input holds a NaN
  bool zeros_unordered = false;    // min and max may return either zero
};

struct StrategyInfo {
  std::string name;
  std::string description;
  std::vector<Backend> backends;
  Rules rules;
  bool peer = false;
  std::string library;  // a peer's library and its version; the version is empty if not built in
  std::string version;
  std::string usage;  // for `export`, where there is no kernel text: the call or file to use
};

class Strategy {
 public:
  explicit Strategy(StrategyInfo info) : info_(std::move(info)) {}
  virtual ~Strategy() = default;

  [[nodiscard]] const StrategyInfo& info() const { return info_; }

  // These two need no driver: the main process plans with them. `params` holds only the values
  // that were chosen, and a malformed one is a UsageError. One choice may bring further parameters.
  [[nodiscard]] virtual std::vector<Parameter> parameters(const Problem& /*problem*/,
                                                          const DeviceInfo& /*device*/,
                                                          const Params& /*params*/) const {
    return {};
  }
  [[nodiscard]] virtual std::optional<Skip> refusal(const Problem& problem,
                                                    const DeviceInfo& device,
                                                    const Params& params) const = 0;

  // Only for what refusal() let through, on a device of one of the strategy's back ends.
  [[nodiscard]] virtual Prepared prepare(const Problem& problem, Device& device,
                                         const Params& params) const = 0;

 private:
  StrategyInfo info_;
};

using StrategyPtr = std::shared_ptr<const Strategy>;

}  // namespace rb
