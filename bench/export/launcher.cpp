#include "export/launcher.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <string_view>
#include <utility>

#include "core/text.h"
#include "jit/kernel_strategy.h"
#include "jit/source_text.h"
#include "user_code/partials.h"
#include "user_code/user_reducer.h"
#include "user_code/user_strategy.h"

namespace rb {
namespace {

using Role = Argument::Role;

// The operator as C++, for the host to fold partials with.
std::string host_operator(Op op, Type type) {
  Preprocessor text = embedded_preprocessor();
  define_problem(text, {op, type});
  text.include(embedded_file("ops/element.h"));
  text.include(embedded_file(fmt::format("ops/{}.h", info(op).name)));
  return without_aliases(text.text(false));
}

std::string launch_line(Backend backend, const std::string& kernel, const std::string& groups,
                        const std::string& size, const std::string& shared,
                        const std::vector<std::string>& arguments) {
  if (backend == Backend::cuda) {
    return fmt::format("::{}<<<{}, {}{}>>>({});", kernel, groups, size,
                       shared.empty() ? "" : ", " + shared, fmt::join(arguments, ", "));
  }
  return fmt::format("launch(\"{}\", {}, {}, {});", kernel, groups, size,
                     fmt::join(arguments, ", "));
}

// What a strategy's file says of itself, up to its first empty comment line.
std::string first_paragraph(const SourceFile& file) {
  std::string paragraph;
  for (const std::string& line : split(without_line_markers(file.text), '\n')) {
    if (!line.starts_with("// ")) break;
    paragraph += line + '\n';
  }
  return paragraph;
}

// Puts before `body` those of the plan's variables that it needs.
void declare_variables(const LaunchPlan& plan, std::vector<std::string>& body) {
  for (auto at = plan.variables.rbegin(); at != plan.variables.rend(); ++at) {
    const auto& [name, formula] = *at;
    if (!mentions(code_of(fmt::format("{}", fmt::join(body, "\n"))), name)) continue;
    const auto is_same = [&](const auto& other) { return other.first == at->first; };
    const bool is_first = std::none_of(at + 1, plan.variables.rend(), is_same);
    body.insert(body.begin(),
                fmt::format("{}{} = {};", is_first ? "i64 " : "", name, formula.text));
  }
}

Launcher generic_launcher(const KernelStrategy& strategy, const Record& record,
                          const DeviceInfo& device) {
  const Problem problem = record.workload.problem();
  const Params& params = record.outcome.params;
  const LaunchPlan plan =
      strategy.plan(problem, device, params,
                    {.line_markers = false, .aligned = has_aligned_form(problem, device)});
  Launcher launcher{.kernel = fmt::format("{}\n{}",
                                          first_paragraph(strategy.file(problem, device, params)),
                                          without_unused(without_aliases(plan.source)))};
  launcher.needs_c11 = mentions(launcher.kernel, "memory_scope_device");
  const auto line = [&](std::string text) { launcher.body.push_back(std::move(text)); };

  line("static Buffer scratch, state, out;  // kept from call to call");
  if (plan.scratch_bytes.text != "0")
    line(fmt::format("scratch.reserve({});", plan.scratch_bytes.text));
  if (plan.state_bytes.text != "0") line(fmt::format("state.reserve({});", plan.state_bytes.text));
  line(plan.partials ? fmt::format("out.reserve(sizeof(op::Acc) * {});",
                                   operand_text(*plan.partials, Formula::kAtom))
                     : "out.reserve(sizeof(Answer));");
  std::string partials = "0";
  for (const Pass& pass : plan.passes) {
    if (pass.condition.text == "0" || pass.groups.text == "0") continue;
    // Only a user's file may leave out a pass by giving it no work-groups.
    std::vector<std::string> conditions;
    if (!pass.condition.is_constant) conditions.push_back(operand_text(pass.condition, 2));
    if (!strategy.is_built_in() && !pass.groups.is_constant) {
      conditions.push_back(operand_text(pass.groups, Formula::kAtom) + " > 0");
    }
    const std::string condition = fmt::format("{}", fmt::join(conditions, " && "));
    const std::string launch =
        launch_line(device.backend, pass.kernel, pass.groups.text, pass.group_size.text, "",
                    {"x", "y", "offset", "offset", "n", "stride", "scratch", "state", "out",
                     "offset", "u32(" + partials + ")"});
    line(condition.empty() ? launch : fmt::format("if ({}) {{\n    {}\n  }}", condition, launch));
    // Our own kernels read `partials` only after a pass that is sure to have run.
    partials = condition.empty() || strategy.is_built_in()
                   ? pass.groups.text
                   : fmt::format("{} ? {} : {}", condition, pass.groups.text, partials);
  }
  declare_variables(plan, launcher.body);
  launcher.body.insert(launcher.body.begin(), "const i64 offset = 0, stride = 1;");
  if (!plan.partials) {
    line("return out.read<Answer>(1)[0];");
    return launcher;
  }
  launcher.host_operator = host_operator(problem.op, problem.type);
  line("op::Acc total = op::identity();");
  line(fmt::format("for (const auto& partial : out.read<op::Acc>({})) {{", plan.partials->text));
  line("  total = op::combine(total, partial);");
  line("}");
  line("return op::finish(total);");
  return launcher;
}

std::string literal_text(Value value) {
  return fmt::format("from_bits<{}>({:#x}) /* {} */", info(value.type).name, value.bits,
                     value.text());
}

std::string argument_text(const Argument& argument, const std::string& type) {
  switch (argument.role) {
    case Role::n:
    case Role::n32:
      return type + "(n)";
    case Role::offset:
      return type + "{0}";
    case Role::stride:
      return type + "{1}";
    case Role::scratch:
      return "Local{scratch_bytes}";
    case Role::literal:
      return literal_text(argument.literal);
    default:
      return argument.word;
  }
}

Launcher user_launcher(const UserStrategy& strategy, const Record& record, Backend backend) {
  const Problem problem = record.workload.problem();
  const Params& params = record.outcome.params;
  const Notes& notes = record.outcome.notes;
  const Arguments arguments(strategy.file().arguments);
  const bool direct = strategy.file().direct;
  const bool has_index = arguments.has(Role::out_index);
  const Type number = info(problem.type).arithmetic;
  Launcher launcher{without_line_markers(strategy.source(params))};
  const auto line = [&](std::string text) { launcher.body.push_back(std::move(text)); };

  line(fmt::format("const i64 group_size = {};", params.at("GROUP_SIZE")));
  const std::string span = "group_size * " + params.at("ITEMS");
  if (!arguments.has_count()) {
    line(fmt::format(
        "if (n % ({}) != 0) fail(\"the kernel takes no n, so n must fill whole groups\");", span));
  }
  if (arguments.has(Role::n32)) line("if (n > INT32_MAX) fail(\"the kernel's n has 32 bits\");");
  line(fmt::format("const i64 groups = {};", params.contains("GROUPS") ? params.at("GROUPS")
                                             : arguments.has_count()
                                                 ? fmt::format("max(1, ceil_div(n, {}))", span)
                                                 : fmt::format("n / ({})", span)));
  launcher.has_local_argument = arguments.has(Role::scratch);
  if (launcher.has_local_argument) {
    line(fmt::format("const u64 scratch_bytes = group_size * {};", notes.at(kScratchNote)));
  }

  std::vector<std::string> passed;
  std::string index_type;
  for (const Argument& argument : arguments.passed(backend)) {
    const std::string integer =
        split(notes.at(kWidthsNote), ',').at(passed.size()) == "4" ? "i32" : "i64";
    if (argument.role == Role::out_index) index_type = integer;
    passed.push_back(argument_text(argument, integer));
  }
  const auto declare = [&](const char* name, std::string_view type, const std::string& start) {
    line(fmt::format("static Buffer {};  // kept from call to call", name));
    line(direct ? fmt::format("{}.write(std::vector<{}>(1, {}));", name, type, start)
                : fmt::format("{}.reserve(groups * sizeof({}));", name, type));
  };
  if (arguments.has(Role::out)) {
    declare("out", info(number).name, literal_text(empty_partial(problem.op, problem.type)));
  }
  if (has_index) declare("out_index", index_type, std::to_string(info(problem.op).first_index - 1));
  line("if (groups > 0) " + launch_line(backend, notes.at(kEntryNote), "groups", "group_size",
                                        arguments.has(Role::scratch) ? "scratch_bytes" : "",
                                        passed));
  if (direct) {
    line(has_index ? fmt::format("return out_index.read<{}>(1)[0];", index_type)
                   : "return out.read<Answer>(1)[0];");
    return launcher;
  }

  launcher.host_operator = host_operator(combining(problem.op), number);
  line("const auto values = out.read<op::Element>(groups);");
  if (has_index) line(fmt::format("const auto indices = out_index.read<{}>(groups);", index_type));
  line("op::Acc total = op::identity();");
  line("for (i64 k = 0; k < groups; ++k) {");
  if (has_index) {
    line(fmt::format("  const u64 index = indices[k]{};",
                     info(problem.op).first_index == 1 ? " - 1" : ""));
    line("  if (index >= u64(n)) continue;  // the group had no element");
  }
  line(fmt::format("  total = op::combine(total, op::lift(values[k], values[k], {}));",
                   has_index ? "index" : "0"));
  line("}");
  line(problem.op == Op::nrm2 ? "return std::sqrt(op::finish(total));"
                              : "return op::finish(total);");
  return launcher;
}

}  // namespace

Launcher launcher_of(const Strategy& strategy, const Record& record, const DeviceInfo& device) {
  if (const auto* users = dynamic_cast<const UserStrategy*>(&strategy)) {
    return user_launcher(*users, record, device.backend);
  }
  return generic_launcher(dynamic_cast<const KernelStrategy&>(strategy), record, device);
}

}  // namespace rb
