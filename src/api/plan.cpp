#include <fmt/format.h>

#include <algorithm>

#include "api/internals.h"
#include "api/partial_reducers.h"
#include "api/request.h"
#include "backends/host/shares.h"
#include "backends/host/tile.h"
#include "core/float_mode.h"
#include "jit/kernel_device.h"
#include "reducebench/partial.h"

namespace rb {
namespace {

bool is_host(const Device& device) { return device.info().backend == Backend::host; }

Type result_type_of(const PlanState& plan) {
  return plan.partial_cells > 0 ? Type::i64 : plan.problem.result_type();
}

// Gives a call the memory that belongs to the queue, whose mutex must be held.
void lend_memory(QueueState& queue, const Reducer& reducer, bool with_workspace, Operands& call) {
  auto& device = static_cast<KernelDevice&>(*queue.device);
  call.state = queue.state.at_least(
      reducer.state_bytes, [&](std::uint64_t bytes) { return device.allocate_zeros(bytes); });
  const ArrayView staging = queue.staging.at_least(
      reducer.staging_bytes, [&](std::uint64_t bytes) { return device.allocate_pinned(bytes); });
  call.staging = {address_of(staging), staging.bytes};
  if (!with_workspace) return;
  call.workspace = queue.workspace.at_least(
      reducer.workspace_bytes, [&](std::uint64_t bytes) { return device.allocate(bytes); });
}

// Moves the start of `view` up to the first address that any load may use.
void align(ArrayView& view) {
  if (view.backend == Backend::opencl) {
    if (view.offset % kArrayAlignment == 0) return;
    throw UsageError(
        fmt::format("an OpenCL workspace must start at a multiple of {} bytes", kArrayAlignment));
  }
  const auto gap = -reinterpret_cast<std::uintptr_t>(address_of(view)) % kArrayAlignment;
  view.offset += gap;
  view.bytes -= gap;
}

// Lets a call's checks run while a small input is on its way from memory. A larger one is partly
// for other threads, whose lines this would take.
[[gnu::always_inline]] inline void prefetch(const ArrayView& view) {
  const bool is_small = view.bytes < host::kLeastBytesPerThread;
  if (view.backend == Backend::host && view.memory != nullptr && is_small)
    host::prefetch_streams(address_of(view), view.bytes);
}

// A null `workspace` means the queue's.
void enqueue(const PlanState& plan, QueueState& queue, const Inputs& in, const ArrayView& out,
             const ArrayView* workspace) {
  prefetch(in.x);
  if (in.y) prefetch(*in.y);
  const DefaultFloatMode mode;
  const Problem& problem = plan.problem;
  Device& device = *queue.device;
  const Backend backend = device.info().backend;
  if (backend != plan.device->info().backend ||
      (!is_host(device) && !static_cast<KernelDevice&>(device).shares_programs_with(
                               static_cast<KernelDevice&>(*plan.device)))) {
    throw UsageError("the plan was made for another device or context than the queue's");
  }
  if (in.y.has_value() != (info(problem.op).inputs() == 2)) {
    throw UsageError(fmt::format("{} takes {}", info(problem.op).name,
                                 in.y ? "one array" : "two arrays: pass {x, y}"));
  }
  require_array(in.x, "x", backend, problem.type, plan.extent);
  if (in.y) require_array(*in.y, "y", backend, problem.type, plan.extent);
  require_array(out, "out", backend, result_type_of(plan),
                problem.outputs() * std::max<std::uint64_t>(plan.partial_cells, 1));
  require_writable(out, "out");

  const ArrayView& offsets = checked_offsets(problem, in.offsets, backend);
  if (problem.outputs() == 0) return;
  // No view is built and then copied: that stalls the processor for longer than a short sum takes.
  Operands call{in.x, in.y ? *in.y : in.x, out, kNoView, kNoView, {}, offsets};
  const std::uint64_t needed = plan.reducer->workspace_bytes;
  if (workspace != nullptr && needed > 0) {
    require_room(*workspace, "the workspace", backend, needed + kArrayAlignment);
    require_writable(*workspace, "the workspace");
    align(call.workspace = *workspace);
  }

  if (is_host(device)) {
    // The host's queue holds nothing, so that callers never wait for one another.
    thread_local Buffer spare;
    if (workspace == nullptr && needed > 0) {
      if (spare.bytes < needed) spare = device.allocate(needed);
      call.workspace.memory = address_of(spare);
      call.workspace.bytes = spare.bytes;
    }
    return plan.reducer->enqueue(device, call);
  }
  const std::scoped_lock lock(queue.mutex);
  lend_memory(queue, *plan.reducer, workspace == nullptr, call);
  plan.reducer->enqueue(device, call);
}

}  // namespace

Plan Internals::plan_of(const Queue& queue, const Problem& problem,
                        std::shared_ptr<const Reducer> reducer, std::uint64_t partial_cells) {
  if (!is_host(*device_of(queue))) {
    const std::scoped_lock lock(queue.state_->mutex);
    Operands unused;
    lend_memory(*queue.state_, *reducer, false, unused);  // now, so that enqueue() need not
  }
  return Plan(
      shared_state(new PlanState{device_of(queue), problem, std::move(reducer), partial_cells}));
}

}  // namespace rb

namespace reducebench {

Plan::Plan(const Queue& queue, const Reduction& reduction) {
  const rb::DefaultFloatMode mode;
  rb::Device& device = *queue.state_->device;
  const rb::Problem problem = rb::problem_of(reduction);
  const rb::Strategy& strategy = rb::strategy_of(reduction, device.info().backend);
  *this = reduction.partial
              ? rb::Internals::plan_of(queue, problem,
                                       rb::partial_reducer(problem, device, reduction.params),
                                       partial_cells(problem.op, problem.type))
              : rb::Internals::plan_of(queue, problem,
                                       rb::prepare(strategy, problem, device, reduction.params));
}

void Plan::enqueue(const Queue& queue, const Inputs& in, const ArrayView& out) const {
  rb::enqueue(*state_, *queue.state_, in, out, nullptr);
}

void Plan::enqueue(const Queue& queue, const Inputs& in, const ArrayView& out,
                   const ArrayView& workspace) const {
  rb::enqueue(*state_, *queue.state_, in, out, &workspace);
}

std::uint64_t Plan::workspace_bytes() const {
  const std::uint64_t needed = state_->reducer->workspace_bytes;
  return needed == 0 ? 0 : needed + rb::kArrayAlignment;  // room to align it
}

Type Plan::result_type() const { return rb::result_type_of(*state_); }

const Params& Plan::params() const { return state_->reducer->params; }

}  // namespace reducebench
