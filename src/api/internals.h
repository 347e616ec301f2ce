// What lies behind Queue and Plan. The suite uses it to time on the queue's device, and to make
// plans of strategies that are not the library's.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "core/float_mode.h"
#include "core/strategy.h"

namespace rb {

// Memory that is only ever replaced by more. Work in flight or a captured graph may still use the
// smaller buffers, so they stay.
class GrowingBuffer {
 public:
  template <class Allocate>
  ArrayView at_least(std::uint64_t bytes, const Allocate& allocate) {
    if (bytes == 0) return {};
    const std::uint64_t held = buffers_.empty() ? 0 : buffers_.back().bytes;
    if (bytes > held) buffers_.push_back(allocate(std::max(bytes, 2 * held)));
    return buffers_.back();
  }

 private:
  std::vector<Buffer> buffers_;
};

struct QueueState {
  explicit QueueState(std::shared_ptr<Device> opened) : device(std::move(opened)) {}

  std::shared_ptr<Device> device;
  std::mutex mutex;  // keeps one call's launches together, since all calls share what follows
  GrowingBuffer workspace;
  GrowingBuffer state;
  GrowingBuffer staging;
};

struct PlanState {
  std::shared_ptr<Device> device;  // keeps the compiled code alive
  Problem problem;
  std::shared_ptr<const Reducer> reducer;
  std::uint64_t partial_cells = 0;  // of each output, if those are partials
  std::uint64_t extent = problem.n() == 0 ? 0 : problem.extent();  // that an input must have
};

// A driver may compute as it frees, and so raise the caller's floating-point flags.
template <class State>
std::shared_ptr<State> shared_state(State* state) {
  return {state, [](State* finished) {
            const DefaultFloatMode mode;
            delete finished;
          }};
}

struct Internals {
  // A queue on the same stream, with a workspace and state of its own.
  static Queue queue_on(std::shared_ptr<Device> device) {
    return Queue(shared_state(new QueueState(std::move(device))));
  }
  static const std::shared_ptr<Device>& device_of(const Queue& queue) {
    return queue.state_->device;
  }
  static Plan plan_of(const Queue& queue, const Problem& problem,
                      std::shared_ptr<const Reducer> reducer, std::uint64_t partial_cells = 0);
  static const Reducer& reducer_of(const Plan& plan) { return *plan.state_->reducer; }
};

}  // namespace rb
