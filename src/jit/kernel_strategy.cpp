#include "jit/kernel_strategy.h"

#include <fmt/format.h>

#include <bit>
#include <filesystem>

#include "core/text.h"
#include "jit/kernel_reducer.h"

namespace rb {
namespace {

Parameter shape_parameter(const DeviceInfo& device) {
  return {"SHAPE",
          device.has("serial_items") ? "chunks" : "grid",
          {"chunks", "grid"},
          "how the input is shared out"};
}

std::string chosen_shape(const DeviceInfo& device, const Params& params) {
  const auto given = params.find("SHAPE");
  if (given == params.end()) return shape_parameter(device).default_value;
  std::string shape = lower(given->second);
  if (shape == "chunks" || shape == "grid") return shape;
  throw UsageError(fmt::format("--param SHAPE={}: choose from chunks, grid", given->second));
}

CompiledPlan compiled(LaunchPlan plan, KernelDevice& device) {
  const Program& program = device.compile(plan.source);
  std::vector<CompiledPass> launches;
  for (const Pass& pass : plan.passes) {
    if (!pass.runs()) continue;
    launches.push_back({program.kernel(pass.kernel), static_cast<std::uint64_t>(pass.groups.value),
                        static_cast<std::uint64_t>(pass.group_size.value)});
  }
  return {std::move(plan), std::move(launches)};
}

}  // namespace

KernelStrategy::KernelStrategy(StrategyInfo info, SourceFile file,
                               std::optional<SourceFile> cpu_file, bool is_users)
    : Strategy(std::move(info)),
      file_(std::move(file)),
      cpu_file_(std::move(cpu_file)),
      is_users_(is_users) {}

SourceFile KernelStrategy::file(const Problem& problem, const DeviceInfo& device,
                                const Params& params) const {
  const SourceFile& whole =
      cpu_file_ && chosen_shape(device, params) == "chunks" ? *cpu_file_ : file_;
  // A whole array's norm, mean or variance is rounded as a row's is.
  const bool is_one_row = info().rules.correctly_rounded && !is_real_sum(problem.op, problem.type);
  if (is_users_ || (problem.is_whole() && !is_one_row)) return whole;
  return file_for_outputs(std::filesystem::path(whole.name).filename(), problem).value_or(whole);
}

LaunchPlan KernelStrategy::plan(const Problem& problem, const DeviceInfo& device,
                                const Params& params, PlanOptions options) const {
  options.define_other_params = is_users_;
  LaunchPlan plan = plan_launch(file(problem, device, params), problem, device, params, options);
  if (cpu_file_) {
    plan.parameters.insert(plan.parameters.begin(), shape_parameter(device));
    plan.params["SHAPE"] = chosen_shape(device, params);
  }
  return plan;
}

std::vector<Parameter> KernelStrategy::parameters(const Problem& problem, const DeviceInfo& device,
                                                  const Params& params) const {
  return plan(problem, device, params).parameters;
}

std::optional<Skip> KernelStrategy::refusal(const Problem& problem, const DeviceInfo& device,
                                            const Params& params) const {
  if (auto reason = plan(problem, device, params).refusal) return Skip{std::move(*reason)};
  return std::nullopt;
}

std::string KernelStrategy::fingerprint(const Problem& problem, const DeviceInfo& device,
                                        const Params& params) const {
  const LaunchPlan made = plan(problem, device, params, {.line_markers = false});
  std::string text = made.source;
  for (const auto& variable : made.variables) text += variable.second.text;
  return text;
}

Prepared KernelStrategy::prepare(const Problem& problem, Device& device,
                                 const Params& params) const {
  auto& target = dynamic_cast<KernelDevice&>(device);
  // A kernel's own group limit is known only once it is compiled. Plan again within it: a default
  // group size then shrinks, and a chosen one is refused.
  for (DeviceInfo within = device.info();;) {
    std::vector<CompiledPlan> forms;
    for (const bool aligned : {false, true}) {
      if (aligned && !has_aligned_form(problem, within)) break;
      LaunchPlan made = plan(problem, within, params, {.aligned = aligned});
      if (made.refusal) return Skip{*made.refusal};
      forms.push_back(compiled(std::move(made), target));
    }

    bool fits = true;
    for (const CompiledPlan& form : forms) {
      for (const auto& [kernel, groups, group_size] : form.launches) {
        if (kernel->local_bytes > within.limits.local_memory_bytes) {
          return Skip{"it needs more local memory than the device has"};
        }
        if (group_size <= kernel->max_group_size) continue;
        within.limits.max_group_size = std::bit_floor(kernel->max_group_size);
        fits = false;
      }
    }
    if (fits) return make_kernel_reducer(problem, std::move(forms));
  }
}

StrategyPtr kernel_strategy(const std::string& name, std::string description, Rules rules,
                            const std::string& folder) {
  const std::string for_cpus = fmt::format("{}/{}_cpu.cl", folder, name);
  return std::make_shared<KernelStrategy>(
      StrategyInfo{name, std::move(description), {Backend::opencl, Backend::cuda}, rules},
      embedded_file(fmt::format("{}/{}.cl", folder, name)),
      embedded_files().contains(for_cpus) ? std::optional(embedded_file(for_cpus)) : std::nullopt);
}

}  // namespace rb
