// The launch of a strategy file: its directives, written out as C++.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <utility>

#include "core/text.h"
#include "export/launcher.h"
#include "jit/kernel_strategy.h"
#include "jit/source_text.h"
#include "user_code/partials.h"

namespace rb {
namespace {

// What a strategy's file says of itself, up to its first empty comment line.
std::string first_paragraph(const SourceFile& file) {
  std::string paragraph;
  for (const std::string& line : split(without_line_markers(file.text), '\n')) {
    if (!line.starts_with("// ")) break;
    paragraph += line + '\n';
  }
  return paragraph;
}

LaunchPlan plan_for(const KernelStrategy& strategy, const Problem& problem,
                    const DeviceInfo& device, const Params& params) {
  const auto plan_of = [&](const Problem& one) {
    return strategy.plan(one, device, params,
                         {.line_markers = false,
                          .aligned = has_aligned_form(one, device),
                          .lets = Slices(one).extents});
  };
  LaunchPlan plan = plan_of(problem);
  if (!problem.is_whole() || (!plan.given.empty() && !strategy.is_built_in())) return plan;
  // Where we reduce a whole array as one row, the kernels for a long row serve any other.
  if (!plan.given.empty()) plan = plan_of(problem.resized(kLargeInput));
  plan.premises.clear();
  return plan;
}

// Puts before `body` the plan's premises, and those of its variables that either needs.
void declare_variables(const LaunchPlan& plan, std::vector<std::string>& body) {
  const auto prepend = [&](std::string line) { body.insert(body.begin(), std::move(line)); };
  for (std::size_t count = plan.variables.size();; --count) {
    for (auto premise = plan.premises.rbegin(); premise != plan.premises.rend(); ++premise) {
      if (premise->after == count) prepend(fmt::format("suits({});", premise->condition));
    }
    if (count == 0) return;
    const std::string& name = plan.variables[count - 1].first;
    if (!mentions(code_of(fmt::format("{}", fmt::join(body, "\n"))), name)) continue;
    const auto is_same = [&](const auto& other) { return other.first == name; };
    const bool is_first = std::ranges::none_of(std::span(plan.variables).first(count - 1), is_same);
    prepend(fmt::format("{}{} = {};", is_first ? "i64 " : "", name,
                        plan.variables[count - 1].second.text));
  }
}

void add_passes(const LaunchPlan& plan, bool is_built_in, Backend backend,
                std::vector<std::string>& body) {
  std::string partials = "0";
  for (const Pass& pass : plan.passes) {
    if (pass.condition.text == "0" || pass.groups.text == "0") continue;
    // Only a user's file may leave out a pass by giving it no work-groups.
    std::vector<std::string> conditions;
    if (!pass.condition.is_constant) conditions.push_back(operand_text(pass.condition, 2));
    if (!is_built_in && !pass.groups.is_constant) {
      conditions.push_back(operand_text(pass.groups, Formula::kAtom) + " > 0");
    }
    std::vector<std::string> arguments = {"x",
                                          "y",
                                          "offset",
                                          "offset",
                                          "n",
                                          "stride",
                                          "scratch",
                                          "state",
                                          "out",
                                          "offset",
                                          "u32(" + partials + ")"};
    for (const auto& [name, given] : plan.given) {
      arguments.push_back(given.is_constant ? "i64{" + given.text + "}" : given.text);
    }
    const std::string condition = fmt::format("{}", fmt::join(conditions, " && "));
    const std::string launch =
        launch_line(backend, pass.kernel, pass.groups.text, pass.group_size.text, "", arguments);
    body.push_back(condition.empty() ? launch
                                     : fmt::format("if ({}) {{\n    {}\n  }}", condition, launch));
    // Our own kernels read `partials` only after a pass that is sure to have run.
    partials = condition.empty() || is_built_in
                   ? pass.groups.text
                   : fmt::format("{} ? {} : {}", condition, pass.groups.text, partials);
  }
}

}  // namespace

Launcher launcher_of(const KernelStrategy& strategy, const Record& record,
                     const DeviceInfo& device) {
  const Problem problem = record.workload.problem();
  const Params& params = record.outcome.params;
  const LaunchPlan plan = plan_for(strategy, problem, device, params);
  Launcher launcher{.kernel = fmt::format("{}\n{}",
                                          first_paragraph(strategy.file(problem, device, params)),
                                          without_unused(without_aliases(plan.source)))};
  launcher.needs_c11 = mentions(launcher.kernel, "memory_scope_device");
  launcher.has_premises = !plan.premises.empty();
  const auto line = [&](std::string text) { launcher.body.push_back(std::move(text)); };
  const std::string outputs =
      problem.width() == problem.outputs() ? std::to_string(problem.outputs()) : "outputs";

  line("static Buffer scratch, state, out;  // kept from call to call");
  if (plan.scratch_bytes.text != "0")
    line(fmt::format("scratch.reserve({});", plan.scratch_bytes.text));
  if (plan.state_bytes.text != "0") line(fmt::format("state.reserve({});", plan.state_bytes.text));
  line(plan.partials ? fmt::format("out.reserve(sizeof(op::Acc) * {});",
                                   operand_text(*plan.partials, Formula::kAtom))
                     : fmt::format("out.reserve(sizeof(Answer){});",
                                   problem.is_whole() ? "" : " * " + outputs));
  add_passes(plan, strategy.is_built_in(), device.backend, launcher.body);
  declare_variables(plan, launcher.body);
  launcher.body.insert(launcher.body.begin(), "const i64 offset = 0, stride = 1;");
  if (problem.is_whole() && !plan.given.empty()) {  // a row is never empty
    launcher.body.insert(launcher.body.begin(),
                         fmt::format("if (n == 0) return {};",
                                     literal_text(fold_user_partials(problem, {}, {}, 0))));
  }
  if (!plan.partials) {
    line(fmt::format("return out.read<Answer>({}){};", outputs, problem.is_whole() ? "[0]" : ""));
    return launcher;
  }
  launcher.host_operator = host_operator(problem);
  line("op::Acc total = op::identity();");
  line(fmt::format("for (const auto& partial : out.read<op::Acc>({})) {{", plan.partials->text));
  line("  total = op::combine(total, partial);");
  line("}");
  line("return op::finish(total);");
  return launcher;
}

}  // namespace rb
