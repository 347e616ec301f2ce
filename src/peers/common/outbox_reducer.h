#pragma once

#include <memory>

#include "core/strategy.h"
#include "jit/kernel_device.h"

namespace rb {

// A library call whose answer reaches the host by the same route as a kernel strategy's.
class OutboxReducer : public Reducer {
 public:
  OutboxReducer(const Problem& problem, KernelDevice& device, bool written_once);

  void arm(const Input& input) override;
  Result result() override;

 protected:
  [[nodiscard]] const Problem& problem() const { return problem_; }
  Buffer& output() { return outbox_->buffer(); }

  // The operator's answer, given what the library wrote: for a library with its own kind of index.
  [[nodiscard]] virtual Value convert(Value written) const { return written; }

 private:
  Problem problem_;
  KernelDevice& device_;
  std::unique_ptr<Outbox> outbox_;
  Value answer_;
};

}  // namespace rb
