#include "functions/function_strategy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace rb {
namespace {

struct Framework {
  const char* name;
  const char* arrays;
  const char* description;
  const char* usage;
};

constexpr auto kFrameworkTable = std::to_array<Framework>({
    {"numpy", "numpy", "NumPy's reductions", "numpy.sum(x, axis), or its like for the operator"},
    {"torch", "torch", "PyTorch's eager reductions",
     "torch.sum(x, dim), or its like for the operator"},
    {"torch_compile", "torch", "PyTorch's reductions, compiled for each shape",
     "torch.sum(x, dim) or its like, under torch.compile(dynamic=False)"},
    {"jax", "jax", "JAX's reductions, compiled by XLA",
     "jax.numpy.sum(x, axis) or its like, under jax.jit"},
    {"cupy", "cupy", "CuPy's reductions", "cupy.sum(x, axis), or its like for the operator"},
});

StrategyInfo describe(const PythonFunction& function) {
  StrategyInfo about{.name = function.name, .description = "your function"};
  if (function.arrays != "cupy") about.backends.push_back(Backend::host);
  if (function.arrays != "numpy") about.backends.push_back(Backend::cuda);
  about.usage = function.path.empty() ? about.description
                                      : fmt::format("{}:{}", function.path, function.entry);
  // No array library orders the two zeros.
  about.rules.zeros_unordered = true;
  if (!function.is_framework) return about;
  const Framework& row = *std::ranges::find(kFrameworkTable, function.name, &Framework::name);
  about.description = row.description;
  about.peer = true;
  about.library = row.arrays;
  about.usage = row.usage;
  return about;
}

class FunctionStrategy final : public Strategy {
 public:
  FunctionStrategy(PythonFunction function, const Interpreter* interpreter,
                   std::optional<FunctionForm> form)
      : Strategy(describe(function)),
        function_(std::move(function)),
        interpreter_(interpreter),
        form_(std::move(form)) {}

  [[nodiscard]] std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& /*device*/,
                                            const Params& /*params*/) const override {
    if (problem.n() == 0 || problem.outputs() == 0) return Skip{"it is not given empty arrays"};
    if (problem.stride() != 1 || problem.offset() != 0)
      return Skip{"it is given only compact, aligned arrays: leave out --stride and --offset"};
    if (function_.is_framework && problem.form() == Form::segments)
      return Skip{"it is not called on segments"};
    if (form_ && !form_->fitted_to(problem)) return Skip{"it takes another axis or ddof"};
    return std::nullopt;
  }

  [[nodiscard]] Prepared prepare(const Problem& problem, Device& device,
                                 const Params& /*params*/) const override {
    if (interpreter_ == nullptr) {
      return Skip{
          "it runs only under run, reduce and check, in a Python that has reducebench: see "
          "--python",
          Reason::not_built};
    }
    return interpreter_->prepare(
        function_, problem, form_ ? *form_->fitted_to(problem) : FunctionForm::simplest(problem),
        device.info());
  }

 private:
  PythonFunction function_;
  const Interpreter* interpreter_;
  std::optional<FunctionForm> form_;
};

}  // namespace

PythonFunctions frameworks() {
  PythonFunctions all;
  for (const Framework& row : kFrameworkTable)
    all.push_back({.name = row.name, .arrays = row.arrays, .is_framework = true});
  return all;
}

StrategyPtr function_strategy(PythonFunction function, const Interpreter* interpreter,
                              std::optional<FunctionForm> form) {
  return std::make_shared<FunctionStrategy>(std::move(function), interpreter, std::move(form));
}

}  // namespace rb
