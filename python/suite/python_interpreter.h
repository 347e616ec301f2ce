#pragma once

#include <nanobind/nanobind.h>

#include <memory>
#include <utility>

#include "functions/interpreter.h"

namespace rb::python {

// The interpreter that loaded this module. The GIL must be held throughout. A KeyboardInterrupt
// comes out as Interrupted.
class PythonInterpreter final : public Interpreter {
 public:
  // `calls` is a reducebench._bench.calls.Calls.
  explicit PythonInterpreter(nanobind::object calls) : calls_(std::move(calls)) {}

  [[nodiscard]] std::shared_ptr<FunctionCall> prepare(const PythonFunction& function,
                                                      const Problem& problem,
                                                      const FunctionForm& form,
                                                      const DeviceInfo& device) const override;

 private:
  nanobind::object calls_;
};

}  // namespace rb::python
