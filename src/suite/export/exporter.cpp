#include "suite/export/exporter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <utility>

#include "core/text.h"
#include "jit/host_fold.h"
#include "jit/kernel_strategy.h"
#include "jit/plain_reducer.h"
#include "jit/plain_strategy.h"

namespace rb {
namespace {

using Role = Argument::Role;
using Fields = std::map<std::string, std::string>;

// Replaces each @NAME@ in one pass, so that a user's text is never taken for one.
std::string filled(const std::string& template_name, const Fields& fields) {
  std::string text;
  bool is_name = false;
  for (const auto& piece : split(embedded_file("export/" + template_name).text, '@')) {
    text += std::exchange(is_name, !is_name) ? fields.at(piece) : piece;
  }
  return text;
}

std::string cpp_name(Type type) {
  if (is_complex(type)) return fmt::format("std::array<{}, 2>", info(info(type).arithmetic).name);
  return std::string(type == Type::f16 || type == Type::bf16 ? "u16" : info(type).name);
}

std::string one_of(Type type) {
  return type == Type::f16 ? "0x3c00" : type == Type::bf16 ? "0x3f80" : "1";
}

// The operator as C++, for the host to fold partials with.
std::string host_operator(Op op, Type type) {
  Preprocessor text(
      [](const std::string& name) -> std::optional<SourceFile> { return embedded_file(name); },
      [](std::string_view) {});
  for (const TypeInfo& each : kTypes)
    text.define("TYPE_" + upper(each.name), each.id == type ? 1 : 0);
  text.include(embedded_file("ops/element.h"));
  text.include(embedded_file(fmt::format("ops/{}.h", info(op).name)));
  return filled("fold.in", {{"OPERATOR", std::string(trim(text.text(false)))}});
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

// What the two kinds of strategy fill in.
struct Parts {
  std::string kernel;
  std::string fold;
  std::vector<std::string> body;  // the lines of reduce()
};

Parts generic_parts(const KernelStrategy& strategy, const Record& record,
                    const DeviceInfo& device) {
  const Problem problem = record.workload.problem();
  const LaunchPlan plan = strategy.plan(problem, device, record.outcome.params, false);
  Parts parts{plan.source};
  const auto line = [&](std::string text) { parts.body.push_back(std::move(text)); };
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
    return parts;
  }
  parts.fold = host_operator(problem.op, problem.type);
  line("op::Acc total = op::identity();");
  line(fmt::format("for (const auto& partial : out.read<op::Acc>({})) {{", plan.partials->text));
  line("  total = op::combine(total, partial);");
  line("}");
  line("return op::finish(total);");
  return parts;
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

Parts plain_parts(const PlainStrategy& strategy, const Record& record, Backend backend) {
  const Problem problem = record.workload.problem();
  const Params& params = record.outcome.params;
  const Notes& notes = record.outcome.notes;
  const Arguments arguments(strategy.file().arguments);
  const bool direct = strategy.file().direct;
  const bool has_index = arguments.has(Role::out_index);
  const Type number = info(problem.type).arithmetic;
  Parts parts{without_line_markers(strategy.source(params))};
  const auto line = [&](std::string text) { parts.body.push_back(std::move(text)); };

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
    return parts;
  }

  parts.fold = host_operator(combining(problem.op), number);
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
  return parts;
}

}  // namespace

ExportNames::ExportNames(const std::string& stem, Backend backend)
    : kernel(stem + (backend == Backend::cuda ? ".cu" : ".cl")),
      host(stem + (backend == Backend::cuda ? "_main.cu" : "_main.cpp")),
      program(stem) {}

Exported export_case(const Record& record, const DeviceInfo& device, const Catalogue& catalogue,
                     const ExportNames& names) {
  const Problem problem = record.workload.problem();
  const StrategyPtr strategy = catalogue.find(record.spec.strategy, device.backend);
  const auto* plain = dynamic_cast<const PlainStrategy*>(strategy.get());
  const Parts parts =
      plain != nullptr
          ? plain_parts(*plain, record, device.backend)
          : generic_parts(dynamic_cast<const KernelStrategy&>(*strategy), record, device);

  std::string about = fmt::format(
      "// {} of {} by the strategy {}, exported by reducebench.\n// Verified at n = {} on {}, with",
      info(problem.op).name, info(problem.type).name, record.spec.strategy, problem.n,
      printable(device.name));
  for (const auto& [name, value] : record.outcome.params)
    about += fmt::format("\n//   {} = {}", name, value);
  const bool is_cuda = device.backend == Backend::cuda;
  const std::string build =
      is_cuda ? fmt::format("nvcc -O2 -std=c++17 -arch=native {} -o {}", names.host, names.program)
              : fmt::format("c++ -O2 -std=c++17 {} -o {} -lOpenCL", names.host, names.program);

  Fields fields = {
      {"ABOUT", about},
      {"BUILD", build},
      {"PROGRAM", names.program},
      {"KERNEL_FILE", c_quoted(names.kernel)},
      {"DEVICE", c_quoted(device.name)},
      {"NEEDS_C11",
       plain == nullptr && mentions(parts.kernel, "memory_scope_device") ? "true" : "false"},
      {"ELEMENT", cpp_name(problem.type)},
      {"ONE", one_of(problem.type)},
      {"ANSWER", cpp_name(problem.result_type())},
      {"INPUTS", std::to_string(info(problem.op).inputs)},
      {"FOLD", parts.fold},
      {"BODY", fmt::format("  {}", fmt::join(parts.body, "\n  "))}};
  fields["PRELUDE"] = is_cuda ? "#include " + c_quoted(names.kernel)
                              : "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>";
  fields["RUNTIME"] = filled(is_cuda ? "cuda.in" : "opencl.in", fields);
  return {fmt::format("{}\n// {} launches it.\n{}\n", about, names.host, trim(parts.kernel)),
          filled("main.in", fields), build};
}

}  // namespace rb
