// Reductions of the caller's memory, on the host, a CUDA stream or an OpenCL queue.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "reducebench/array_view.h"
#include "reducebench/errors.h"
#include "reducebench/geometry.h"
#include "reducebench/types.h"

struct CUstream_st;        // a cudaStream_t or CUstream points to one
struct _cl_command_queue;  // and a cl_command_queue to one of these

namespace rb {
struct Internals;
struct PlanState;
struct QueueState;
}  // namespace rb

namespace reducebench {

// A device, and a line of work on it. Copies share it, and any thread may use it.
class Queue {
 public:
  // "host", "cuda:N" or "opencl:N", as `reducebench devices` lists them.
  static Queue open(const std::string& device);
  // Work joins the caller's stream, which must outlive the queue.
  static Queue adopt(CUstream_st* stream);
  static Queue adopt(_cl_command_queue* queue);

  // The handle beneath, for allocating and copying. Null on another back end.
  [[nodiscard]] CUstream_st* cuda_stream() const;
  [[nodiscard]] _cl_command_queue* opencl_queue() const;

  // Returns once all of the work that was enqueued is done.
  void wait() const;

 private:
  friend class Plan;
  friend struct rb::Internals;
  explicit Queue(std::shared_ptr<rb::QueueState> state) : state_(std::move(state)) {}

  std::shared_ptr<rb::QueueState> state_;
};

// A strategy's parameters by name, as `--param` takes them.
using Params = std::map<std::string, std::string>;

// What a plan computes, and how.
struct Reduction {
  Op op = Op::sum;
  Type type = Type::f32;
  Geometry geometry{};
  std::optional<Type> result{};  // for a sum, a 64-bit type may replace the operator's own
  std::string strategy{};        // by default "exact" where there is one, otherwise "tuned"
  Params params{};
  std::uint64_t ddof = 0;  // var and std divide by the count of elements less this
  bool partial = false;    // each output is a partial, as partial.h describes
};

// One array, or {x, y} for dot.
struct Inputs {
  template <class Array>
  requires std::is_convertible_v<Array, ArrayView> Inputs(Array&& only)  // NOLINT: constrained
      : x(std::forward<Array>(only)) {}
  Inputs(ArrayView first, ArrayView second) : x(first), y(second) {}

  // The same, in segments: segment k is the elements from cuts[k] up to cuts[k + 1].
  [[nodiscard]] Inputs with_offsets(ArrayView cuts) const {
    Inputs segmented = *this;
    segmented.offsets = cuts;
    return segmented;
  }

  ArrayView x;
  std::optional<ArrayView> y;
  std::optional<ArrayView> offsets;
};

// Compiled code and its launch. A plan never changes: copies share it, and several threads may
// enqueue it at once, on any queue of the device and context that it was made for.
class Plan {
 public:
  Plan(const Queue& queue, const Reduction& reduction);

  // Writes the outputs to `out`. On a device it returns without waiting, unless the strategy folds
  // on the host. This form uses the queue's own workspace.
  void enqueue(const Queue& queue, const Inputs& in, const ArrayView& out) const;
  // The same in workspace_bytes() of the caller's memory, whose content does not matter.
  void enqueue(const Queue& queue, const Inputs& in, const ArrayView& out,
               const ArrayView& workspace) const;

  [[nodiscard]] std::uint64_t workspace_bytes() const;
  [[nodiscard]] Type result_type() const;
  // Every parameter, whether it was given, tuned or left to its default.
  [[nodiscard]] const Params& params() const;

 private:
  friend struct rb::Internals;
  explicit Plan(std::shared_ptr<const rb::PlanState> state) : state_(std::move(state)) {}

  std::shared_ptr<const rb::PlanState> state_;
};

// Plans made from now on use the winners in a file that `reducebench tune` wrote.
void load_tuning(const std::string& path);

}  // namespace reducebench
