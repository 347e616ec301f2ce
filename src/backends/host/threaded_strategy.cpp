#include "backends/host/threaded_strategy.h"

#include <fmt/format.h>

#include "backends/host/host.h"
#include "core/names.h"
#include "core/text.h"
#include "core/thread_pool.h"

namespace rb::host {
namespace {

// More threads than CPUs are a fair experiment, within reason.
constexpr std::uint64_t kMostThreadsPerCpu = 8;

std::uint64_t chosen_threads(const Problem& problem, const DeviceInfo& device,
                             const Params& params) {
  const auto given = params.find("THREADS");
  if (given == params.end() || lower(given->second) == "auto") {
    return threads_worth_using(problem.bytes(), device.limits.compute_units);
  }
  const auto threads = parse_number<std::uint64_t>(given->second).value_or(0);
  if (threads == 0) {
    throw UsageError(fmt::format("THREADS={} is not a number of threads; use auto, or 1 or more",
                                 printable(given->second)));
  }
  return threads;
}

}  // namespace

ThreadedStrategy::ThreadedStrategy(const std::string& name, std::string description,
                                   MakeReducer* make_reducer, Scope scope, Rules rules)
    : Strategy(
          {.name = name,
           .description = std::move(description),
           .backends = {Backend::host},
           .rules = rules,
           .usage = fmt::format("a Plan of <reducebench/plan.h> with .strategy = \"{}\"", name)}),
      make_reducer_(make_reducer),
      scope_(scope) {}

std::vector<Parameter> ThreadedStrategy::parameters(const Problem& /*problem*/,
                                                    const DeviceInfo& device,
                                                    const Params& /*params*/) const {
  const std::uint64_t cpus = device.limits.compute_units;
  std::vector<std::string> candidates = {"auto"};
  for (std::uint64_t n = 1; n < cpus; n *= 2) candidates.push_back(std::to_string(n));
  candidates.push_back(std::to_string(cpus));
  return {{"THREADS", "auto", candidates,
           fmt::format("threads; auto is one for each {} of input, up to one a CPU",
                       format_bytes(kLeastBytesPerThread))},
          isa_parameter()};
}

std::optional<Skip> ThreadedStrategy::refusal(const Problem& problem, const DeviceInfo& device,
                                              const Params& params) const {
  const std::uint64_t threads = chosen_threads(problem, device, params);
  const std::uint64_t most = kMostThreadsPerCpu * device.limits.compute_units;
  if (auto skip = isa_refusal(params)) return skip;
  if (threads > most) {
    return Skip{fmt::format("THREADS={} is over the limit of {}, which is {} for each usable CPU",
                            threads, most, kMostThreadsPerCpu)};
  }
  if (scope_ == Scope::whole_real_sums) {
    if (!problem.is_whole()) return whole_arrays_only();
    if (!is_real_sum(problem.op, problem.type)) {
      return Skip{"it is for sum, dot, sumsq, asum and nansum of real floats"};
    }
  }
  if (scope_ == Scope::exact_forms && !has_exact_form(problem.op, problem.type)) {
    return Skip{"it is for sums of real floats, norms, means and variances"};
  }
  if (!is_defined(problem.op, problem.type))
    return Skip{"the operator is not defined on this type"};
  return std::nullopt;
}

Prepared ThreadedStrategy::prepare(const Problem& problem, Device& device,
                                   const Params& params) const {
  const Isa isa = chosen_isa(params);
  const auto threads = static_cast<unsigned>(
      std::min<std::uint64_t>(chosen_threads(problem, device.info(), params), thread_limit()));
  const auto reducer = make_reducer_(problem, kernels_for(isa), threads, params);

  reducer->params["THREADS"] = std::to_string(threads);
  reducer->params["ISA"] = name_of(isa);
  const std::string version = highway_version();
  reducer->notes["simd"] = isa != Isa::portable ? "Highway " + version
                           : version.empty()    ? "portable loop: built without Highway"
                                                : "portable loop";
  return reducer;
}

}  // namespace rb::host

std::vector<rb::StrategyPtr> rb::host_strategies() {
  using namespace host;
  const auto make = [](auto... parts) { return std::make_shared<ThreadedStrategy>(parts...); };
  return {make("tuned", "vector loops on every core", tuned_reducer),
          make("compensated", "sums with twice the precision of the result", compensated_reducer,
               Scope::whole_real_sums),
          make("exact", "the true result, rounded once", exact_reducer, Scope::exact_forms,
               Rules{.correctly_rounded = true})};
}
