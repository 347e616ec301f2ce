// What the suite needs from Python. The program has no interpreter: python/suite implements these.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "cases/adapter.h"
#include "cases/function.h"
#include "oracle/narrow_type.h"

namespace rb {

// A function that could not be loaded, raised an exception, or returned what is no answer.
struct FunctionError : std::runtime_error {
  FunctionError(const std::string& reason, Reason why) : std::runtime_error(reason), code(why) {}

  Reason code;
};

// A function made ready for one problem. One call is stage(), enqueue(), wait() and deliver(), of
// which the middle two are timed. Each may throw FunctionError.
class FunctionCall : public Adapter {
 public:
  using Adapter::Adapter;

  // Makes the library's arrays, as views. Each keeps `memory` alive, since a function may keep it.
  virtual void stage(const Operands& call, const Buffer& memory) const = 0;
  // For the work of every stream.
  virtual void wait() const = 0;
  // That of the last call.
  [[nodiscard]] virtual NarrowType narrow_type() const = 0;
};

class Interpreter {
 public:
  virtual ~Interpreter() = default;

  // Imports what it must, and calls nothing. Throws FunctionError or UsageError.
  [[nodiscard]] virtual std::shared_ptr<FunctionCall> prepare(const PythonFunction& function,
                                                              const Problem& problem,
                                                              const FunctionForm& form,
                                                              const DeviceInfo& device) const = 0;
};

}  // namespace rb
