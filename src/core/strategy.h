#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "core/device.h"
#include "core/problem.h"
#include "core/value.h"
#include "reducebench/plan.h"

namespace rb {

// Why a reduction did not run, or did not give the right answer: a result file's `reason_code`.
enum class Reason {
  none,
  unsupported,
  not_built,
  memory,
  budget,
  timeout,
  crash,
  build,
  driver,
  pattern,
  mismatch,
  tolerance,
  usage  // ends the run, and so is never stored
};

constexpr std::string_view name_of(Reason reason) {
  constexpr std::array kNames = {"",         "unsupported", "not_built", "memory", "budget",
                                 "timeout",  "crash",       "build",     "driver", "pattern",
                                 "mismatch", "tolerance",   "usage"};
  static_assert(kNames.size() == static_cast<std::size_t>(Reason::usage) + 1);
  return kNames.at(static_cast<std::size_t>(reason));
}

using Notes = std::map<std::string, std::string>;

// `chosen`, and those of `others` that it leaves open.
inline Params joined(Params chosen, const Params& others) {
  chosen.insert(others.begin(), others.end());
  return chosen;
}

struct Parameter {
  std::string name;
  std::string default_value;
  std::vector<std::string> candidates;  // what `tune` tries
  std::string description;
};

// The memory of one call. With one input, `y` equals `x`.
struct Operands {
  ArrayView x;
  ArrayView y;
  ArrayView out;
  ArrayView workspace;           // holds anything
  ArrayView state;               // holds zeros, and must be left so
  std::span<std::byte> staging;  // host memory that the device copies to quickly
  ArrayView offsets;             // of segments
};

// What lies behind a Plan: a strategy made ready for one problem on one device.
class Reducer {
 public:
  virtual ~Reducer() = default;

  // Submits all of the work, and allocates nothing. Several threads may call it at once.
  virtual void enqueue(Device& device, const Operands& operands) const = 0;

  Params params;  // every parameter, as resolved
  Notes notes;    // what a reader of the result should know: "atomic" = "native"
  std::uint64_t workspace_bytes = 0;
  std::uint64_t state_bytes = 0;
  std::uint64_t staging_bytes = 0;
};

// Why a strategy cannot run a problem. `reason` is a sentence without a full stop.
struct Skip {
  std::string reason;
  Reason code = Reason::unsupported;
};

// The refusal of a strategy that gives only one output.
inline Skip whole_arrays_only() { return {"it reduces only whole arrays"}; }

using Prepared = std::variant<std::shared_ptr<Reducer>, Skip>;

// What a strategy promises, where that differs from the operator's definition.
struct Rules {
  bool correctly_rounded = false;  // float results must match bit for bit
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
  std::string usage;  // for `export`, where there is no kernel text: the call to use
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

  // Text that decides what runs. A tuning is stale once this has changed.
  [[nodiscard]] virtual std::string fingerprint(const Problem& /*problem*/,
                                                const DeviceInfo& /*device*/,
                                                const Params& /*params*/) const {
    return RB_VERSION;
  }

  // Only for what refusal() let through, on a device of one of the strategy's back ends.
  [[nodiscard]] virtual Prepared prepare(const Problem& problem, Device& device,
                                         const Params& params) const = 0;

 private:
  StrategyInfo info_;
};

using StrategyPtr = std::shared_ptr<const Strategy>;

}  // namespace rb
