#include "suite/export/launcher.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "core/text.h"
#include "jit/host_fold.h"
#include "jit/kernel_strategy.h"
#include "jit/plain/reducer.h"
#include "jit/plain/strategy.h"
#include "jit/source_text.h"

namespace rb {
namespace {

using Role = Argument::Role;

// The operator as C++, for the host to fold partials with.
std::string host_operator(Op op, Type type) {
  Preprocessor text(
      [](const std::string& name) -> std::optional<SourceFile> { return embedded_file(name); },
      [](std::string_view) {});
  define_type(text, type);
  text.include(embedded_file("ops/element.h"));
  text.include(embedded_file(fmt::format("ops/{}.h", info(op).name)));
  return std::string(trim(text.text(false)));
}

std::string launch_line(Backend backend, const std::string& kernel, const std::string& groups,
                        const std::string& size, const std::string& shared,
                        const std::vector<std::string>& arguments) {
  if (backend == Backend::cuda) {
    return fmt::format("::{}<<<{}, {}, {}>>>({});", kernel, groups, size, shared,
                       fmt::join(arguments, ", "));
  }
  return fmt::format("launch(\"{}\", {}, {}, {});", kernel, groups, size,
                     fmt::join(arguments, ", "));
}

Launcher generic_launcher(const KernelStrategy& strategy, const Record& record,
                          const DeviceInfo& device) {
  const Problem problem = record.workload.problem();
  const LaunchPlan plan = strategy.plan(problem, device, record.outcome.params, false);
  Launcher launcher{.kernel = plan.source,
                    .needs_c11 = mentions(plan.source, "memory_scope_device")};
  const auto line = [&](std::string text) { launcher.body.push_back(std::move(text)); };
  line("const i64 offset = 0, stride = 1;  // element i is x[offset + i * stride]");
  std::set<std::string> declared;
  for (const auto& [name, formula] : plan.variables) {
    line(fmt::format("{}{} = {};", declared.insert(name).second ? "i64 " : "", name, formula.text));
  }
  line(fmt::format("const Buffer scratch({});", plan.scratch_bytes.text));
  line(fmt::format("const Buffer state({});  // starts at zero, and each call leaves it so",
                   plan.state_bytes.text));
  line(plan.partials ? fmt::format("const Buffer out(({}) * sizeof(op::Acc));", plan.partials->text)
                     : "const Buffer out(sizeof(Answer));");
  line("u32 partials = 0;  // the groups of the pass before");
  for (const Pass& pass : plan.passes) {
    line(fmt::format("if (const i64 count = {}) {{", pass.groups.text));
    line("  " + launch_line(device.backend, pass.kernel, "count", pass.group_size.text, "0",
                            {"x", "y", "u64(offset)", "u64(offset)", "u64(n)", "u64(stride)",
                             "scratch", "state", "out", "partials"}));
    line("  partials = count;");
    line("}");
  }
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

Launcher plain_launcher(const PlainStrategy& strategy, const Record& record, Backend backend) {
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
  if (arguments.has(Role::scratch)) {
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
    line(direct ? fmt::format("const Buffer {}(std::vector<{}>(1, {}));", name, type, start)
                : fmt::format("const Buffer {}(groups * sizeof({}));", name, type));
  };
  if (arguments.has(Role::out)) {
    declare("out", info(number).name, literal_text(empty_partial(problem.op, problem.type)));
  }
  if (has_index) declare("out_index", index_type, is_iamax(problem.op) ? "0" : "-1");
  line("if (groups > 0) " + launch_line(backend, notes.at(kEntryNote), "groups", "group_size",
                                        arguments.has(Role::scratch) ? "scratch_bytes" : "0",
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
    line(fmt::format("  const u64 index = indices[k]{};", is_iamax(problem.op) ? " - 1" : ""));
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
  if (const auto* plain = dynamic_cast<const PlainStrategy*>(&strategy)) {
    return plain_launcher(*plain, record, device.backend);
  }
  return generic_launcher(dynamic_cast<const KernelStrategy&>(strategy), record, device);
}

}  // namespace rb
