#pragma once

#include <optional>
#include <string>

#include "cases/output_buffer.h"
#include "core/strategy.h"

namespace rb {

// A reducer around code that was not written for the library: a peer, or a user's kernel. It says
// what that code needs from the harness.
class Adapter : public Reducer {
 public:
  explicit Adapter(Problem problem) : problem_(std::move(problem)) {}

  // Before the timer starts: an OpenCL buffer of the array's own, if the code needs one.
  virtual std::optional<Buffer> own_buffer(Device& /*device*/, const ArrayView& /*array*/) const {
    return std::nullopt;
  }
  // Likewise: poisons any outputs of its own.
  virtual void poison() const {}
  // Waits for the call, and gives its answer in the operator's convention.
  [[nodiscard]] virtual Value answer(const OutputBuffer& output, const Operands& /*call*/) const {
    return output.first(problem_.result_type());
  }
  // With several outputs, after the timer stops: brings them into `call.out` in the operator's
  // convention, if the code left them elsewhere or in another form.
  virtual void deliver(Device& /*device*/, const Operands& /*call*/) const {}
  // What the last call wrote outside its buffers, where the adapter can tell.
  [[nodiscard]] virtual std::optional<std::string> stray_write() const { return std::nullopt; }

  bool blocks = false;       // enqueue() waits for the device, so it has no device time
  bool accumulates = false;  // it updates its output atomically

 protected:
  [[nodiscard]] const Problem& problem() const { return problem_; }
  // The address of the problem's first element in an array on the host or a CUDA device.
  [[nodiscard]] const void* first_element(const ArrayView& array) const {
    return address_of(array) + problem_.offset() * info(problem_.type).bytes;
  }

 private:
  Problem problem_;
};

}  // namespace rb
