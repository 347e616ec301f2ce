#include "measure/prepared_case.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/internals.h"
#include "api/strategies.h"
#include "core/machine.h"
#include "core/text.h"
#include "inputs/generator.h"
#include "machine/stopwatch.h"
#include "oracle/verdict.h"

namespace rb {
namespace {

// A library may return the real result of a complex reduction as a complex number.
constexpr std::uint64_t kRoomForAnOutput = info(Type::c128).bytes;

// Waiting for an idle GPU, and fetching one answer, takes a function less than this.
constexpr double kIdleWait = 100e-6;

Buffer allocate_workspace(Device& device, std::uint64_t bytes) {
  constexpr std::uint64_t kTrifle = 16 << 20;
  const DeviceInfo& about = device.info();
  if (bytes >= kTrifle && (bytes > about.limits.max_allocation_bytes ||
                           (about.shares_host_memory() && bytes > available_memory() / 10 * 8))) {
    throw OutOfMemory(fmt::format("its {} of partial results do not fit", format_bytes(bytes)));
  }
  return bytes == 0 ? Buffer() : device.allocate(ceil_div(bytes, 4) * 4);
}

// A Plan refuses a parameter that it lacks, and a baseline may hold one from another version.
Params declared_only(Params params, const std::vector<Parameter>& declared) {
  std::erase_if(params, [&](const auto& given) {
    return std::ranges::count(declared, given.first, &Parameter::name) == 0;
  });
  return params;
}

}  // namespace

PreparedCase::PreparedCase(Subject what, InputBuffer& buffer)
    : subject(std::move(what)),
      buffer_(buffer),
      queue_(Internals::queue_on(buffer.shared_device())) {
  buffer.heartbeat().announce(Heartbeat::Phase::preparing, subject.place);
  outcome.params = subject.params;
  try {
    if (const auto skip = prepare()) outcome.drop(Status::skipped, skip->reason, skip->code);
  } catch (const Unsupported& refusal) {
    outcome.drop(Status::skipped, refusal.what(), Reason::unsupported);
  } catch (const OutOfMemory& failure) {
    outcome.drop(Status::skipped, failure.what(), Reason::memory);
  } catch (const BuildError& failure) {
    outcome.drop(Status::error, failure.what(), Reason::build);
  } catch (const FunctionError& failure) {
    // A kernel's fault spoils a GPU's context for good, and then the worker must be replaced.
    try {
      buffer.device().finish();
    } catch (const DeviceError&) {
      throw FunctionError(failure.what(), Reason::crash);
    }
    outcome.drop(status_after(failure.code), failure.what(), failure.code);
  }
}

std::optional<Skip> PreparedCase::prepare() {
  const auto& [strategy, params, problem, place, offsets] = subject;
  Device& device = buffer_.device();
  const StrategyInfo& about = strategy.info();
  if (auto refusal = strategy.refusal(problem, device.info(), params)) return refusal;
  if (find_strategy(library_strategies(), about.name, device.info().backend).get() == &strategy) {
    plan_.emplace(
        queue_,
        Reduction{problem.op, problem.type, problem.geometry, problem.result_type(), about.name,
                  declared_only(params, strategy.parameters(problem, device.info(), params)),
                  problem.ddof});
  } else {
    const Prepared prepared = strategy.prepare(problem, device, params);
    if (const Skip* skip = std::get_if<Skip>(&prepared)) return *skip;
    const auto& reducer = std::get<std::shared_ptr<Reducer>>(prepared);
    adapter_ = dynamic_cast<const Adapter*>(reducer.get());
    function_ = dynamic_cast<const FunctionCall*>(adapter_);
    if (adapter_ != nullptr || about.peer) {
      foreign_ = reducer;
    } else {
      plan_ = Internals::plan_of(queue_, problem, reducer);
    }
  }

  const Reducer& reducer = plan_ ? Internals::reducer_of(*plan_) : *foreign_;
  workspace_ =
      allocate_workspace(device, plan_ ? plan_->workspace_bytes() : reducer.workspace_bytes);
  if (problem.is_whole())
    output_.emplace(device, kRoomForAnOutput, adapter_ == nullptr || !adapter_->accumulates);
  outcome.params = reducer.params;
  outcome.notes = reducer.notes;
  if (function_ != nullptr) rehearse();
  can_run_ = true;
  return std::nullopt;
}

// A function's first call compiles it, and shows what it returns.
void PreparedCase::rehearse() {
  buffer_.load(subject.problem,
               generate(Distribution::uniform, subject.problem, 1, subject.offsets));
  call(buffer_.first_copy());
  narrow_type_ = function_->narrow_type();
  if (narrow_type_) outcome.notes["returns"] = info(*narrow_type_).name;
}

void PreparedCase::arm(const Input& input) {
  using Phase = Heartbeat::Phase;
  // A framework's first call is its compiler's, and --timeout is about calls.
  const Phase first =
      is_function() && subject.strategy.info().peer ? Phase::preparing : Phase::first_call;
  buffer_.heartbeat().announce(std::exchange(called_, true) ? Phase::calling : first,
                               subject.place);
  Device& device = buffer_.device();
  operands_ = {.x = input.x,
               .y = input.y,
               .out = output_ ? output_->view() : input.out,
               .workspace = workspace_,
               .offsets = input.offsets};
  if (adapter_ != nullptr) {
    own_x_ = adapter_->own_buffer(device, input.x);
    own_y_ =
        info(subject.problem.op).inputs() == 2 ? adapter_->own_buffer(device, input.y) : own_x_;
    if (own_x_) operands_.x = *own_x_;
    if (own_y_) operands_.y = *own_y_;
    adapter_->poison();
  }
  if (function_ != nullptr) function_->stage(operands_, buffer_.memory());
  if (plan_ && workspace_.bytes > 0) device.fill(workspace_, kPoison);
  if (output_) output_->poison();
  device.finish();
}

void PreparedCase::enqueue() const {
  const auto& [x, y, out, workspace, state, staging, offsets] = operands_;
  if (!plan_) return foreign_->enqueue(buffer_.device(), operands_);
  Inputs inputs = info(subject.problem.op).inputs() == 2 ? Inputs(x, y) : Inputs(x);
  if (offsets.bytes > 0) inputs.offsets = offsets;
  plan_->enqueue(queue_, inputs, out, workspace);
}

void PreparedCase::await() {
  if (function_ != nullptr) return function_->wait();
  if (!output_) return buffer_.device().finish();
  answer_ = adapter_ != nullptr ? adapter_->answer(*output_, operands_)
                                : output_->first(subject.problem.result_type());
}

// The outputs are poisoned again now, so that they are cold when this copy next has its turn.
Value PreparedCase::collect(const Input& input) {
  Device& device = buffer_.device();
  if (output_ && function_ == nullptr) return answer_;
  if (adapter_ != nullptr) adapter_->deliver(device, operands_);
  if (output_) return answer_ = output_->first(subject.problem.result_type());
  outputs_.reset();
  outputs_ = buffer_.outputs_pool().fetch(device, input.framed, input.out);
  device.fill(input.framed, kPoison);
  return {Type::u64, outputs_->digest};
}

Call PreparedCase::call(const Input& input) {
  arm(input);
  const Stopwatch stopwatch;
  enqueue();
  await();
  last_seconds_ = stopwatch.seconds();
  return {collect(input), last_seconds_};
}

std::pair<Value, std::optional<double>> PreparedCase::call_on_device_clock(const Input& input) {
  arm(input);
  auto seconds = buffer_.device().time_on_device([this] { enqueue(); });
  const Stopwatch afterwards;
  await();
  // The events see one stream. A function that is still at work has used another.
  if (function_ != nullptr && afterwards.seconds() > kIdleWait + seconds.value_or(0) / 10)
    seconds.reset();
  return {collect(input), seconds};
}

std::span<const std::byte> PreparedCase::outputs() const {
  if (outputs_) return outputs_->bytes;
  return std::as_bytes(std::span(&answer_.bits, 1)).first(info(answer_.type).bytes);
}

std::optional<std::string> PreparedCase::stray_write() const {
  if (!outputs_ || !outputs_->stray_byte)
    return adapter_ != nullptr ? adapter_->stray_write() : std::nullopt;
  const auto width = static_cast<std::int64_t>(info(subject.problem.result_type()).bytes);
  return fmt::format("it writes beyond its {} outputs: to out[{}]", subject.problem.outputs(),
                     (*outputs_->stray_byte & -width) / width);
}

}  // namespace rb
