#include "api/request.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/strategies.h"
#include "api/tuning.h"
#include "backends/opencl/opencl.h"
#include "core/offsets.h"
#include "core/partial_format.h"
#include "core/text.h"

namespace rb {

void require_defined(Op op, Type type) {
  if (static_cast<std::size_t>(op) >= kOperators.size() ||
      static_cast<std::size_t>(type) >= kTypes.size()) {
    throw UsageError("the operator or the type is not one of the enumerators");
  }
  if (!is_defined(op, type)) {
    throw UsageError(fmt::format("{} is not defined on {}", info(op).name, info(type).name));
  }
}

static Problem problem_of_partial(const Reduction& reduction) {
  const PartialFormat format(reduction.op, reduction.type);
  if (reduction.ddof != 0) throw UsageError("a partial takes no ddof: give it to finish");
  if (reduction.result.value_or(Type::i64) != Type::i64) {
    throw UsageError("the result of a partial must be i64");
  }
  Problem problem{format.op, format.type, reduction.geometry, format.widens()};
  if (problem.length() >> PartialFormat::kLengthBits != 0) {
    throw UsageError("an output of a partial must have fewer than 2^48 elements");
  }
  if (problem.outputs() > INT64_MAX / sizeof(std::int64_t) / format.cells) {
    throw UsageError(fmt::format("no memory holds the partials of {} outputs", problem.outputs()));
  }
  return problem;
}

Problem problem_of(const Reduction& reduction) {
  const auto& [op, type, geometry, result, strategy, params, ddof, partial] = reduction;
  require_defined(op, type);
  if (partial) return problem_of_partial(reduction);
  if (ddof != 0 && info(op).family != Family::variance) {
    throw UsageError(fmt::format("{} takes no ddof", info(op).name));
  }
  const Type natural = result_type(op, type);
  const bool widened = result.value_or(natural) != natural;
  const bool may_widen = info(op).family == Family::additive && !is_complex(type);
  if (widened && !(may_widen && result == widest(type))) {
    throw UsageError(fmt::format(
        "the result of {} of {} must be {}{}", info(op).name, info(type).name, info(natural).name,
        may_widen && widest(type) != natural ? fmt::format(" or {}", info(widest(type)).name)
                                             : ""));
  }
  return {op, type, geometry, widened, ddof};
}

const Strategy& strategy_of(const Reduction& reduction, Backend backend) {
  const char* standard = has_exact_form(reduction.op, reduction.type) ? "exact" : "tuned";
  const std::string name = reduction.strategy.empty() ? standard : reduction.strategy;
  if (reduction.partial && name != standard) {
    throw UsageError(fmt::format("this partial is made by {}, not by '{}'", standard, name));
  }
  if (const auto found = find_strategy(library_strategies(), name, backend)) return *found;
  std::vector<std::string> names;
  for (const auto& strategy : library_strategies()) {
    const std::string& other = strategy->info().name;
    if (find_strategy(library_strategies(), other, backend) == strategy) names.push_back(other);
  }
  throw UsageError(fmt::format("the {} back end has no strategy '{}': choose from {}",
                               name_of(backend), name, fmt::join(names, ", ")));
}

std::shared_ptr<const Reducer> prepare(const Strategy& strategy, const Problem& problem,
                                       Device& device, const Params& chosen) {
  const Params params = with_loaded_tuning(strategy, problem, device.info(), chosen);
  const auto refusal = strategy.refusal(problem, device.info(), params);
  Prepared prepared = refusal ? *refusal : strategy.prepare(problem, device, params);
  if (const Skip* skip = std::get_if<Skip>(&prepared)) throw Unsupported(skip->reason);
  const auto reducer = std::get<std::shared_ptr<Reducer>>(std::move(prepared));
  for (const auto& [name, value] : chosen) {
    if (reducer->params.contains(name)) continue;
    throw UsageError(fmt::format("{} has no parameter {} here; it has {}", strategy.info().name,
                                 name, format_params(reducer->params)));
  }
  return reducer;
}

void require_room(const ArrayView& view, const char* name, Backend backend, std::uint64_t bytes) {
  if (bytes == 0 && view.memory == nullptr) return;
  if (view.backend != backend) {
    throw UsageError(fmt::format("{} is {} memory, and the queue is for {} memory", name,
                                 name_of(view.backend), name_of(backend)));
  }
  if (view.bytes < bytes) {
    throw UsageError(
        fmt::format("{} has {} bytes, and the plan needs {}", name, view.bytes, bytes));
  }
  if (view.memory == nullptr) throw UsageError(fmt::format("{} is null", name));
  if (backend != Backend::opencl) return;
  if (const auto held = opencl_buffer_bytes(view);
      view.offset > held || view.bytes > held - view.offset) {
    throw UsageError(fmt::format("{} reaches past the end of its buffer of {} bytes", name, held));
  }
}

void require_array(const ArrayView& view, const char* name, Backend backend, Type type,
                   std::uint64_t count) {
  if (view.type.value_or(type) != type) {
    throw UsageError(fmt::format("{} holds {}, and the plan needs {}", name, info(*view.type).name,
                                 info(type).name));
  }
  require_room(view, name, backend, count * info(type).bytes);
  // A kernel counts a view's offset in whole elements. Dividing would show in a short call.
  if ((view.offset & (info(type).bytes - 1)) != 0 ||
      (reinterpret_cast<std::uintptr_t>(view.memory) & (info(scalar_of(type)).bytes - 1)) != 0) {
    throw UsageError(fmt::format("{} is not aligned for {}", name, info(type).name));
  }
}

const ArrayView& checked_offsets(const Problem& problem, const std::optional<ArrayView>& offsets,
                                 Backend backend) {
  const auto type = problem.geometry.offsets_type();
  if (!type && !offsets) return kNoView;
  if (!type) throw UsageError("offsets were given, and the plan is not for segments");
  if (!offsets) throw UsageError("segments need offsets: pass Inputs(x).with_offsets(offsets)");
  require_array(*offsets, "offsets", backend, *type, problem.outputs() + 1);
  if (backend == Backend::host)
    require_offsets({address_of(*offsets), problem.offsets_bytes()}, *type, problem.n());
  return *offsets;
}

void require_writable(const ArrayView& view, const char* name) {
  if (!view.writable) throw UsageError(fmt::format("{} is a view of const elements", name));
}

}  // namespace rb
