// The launch of a user's kernel for one operator and type.
#include <fmt/format.h>

#include <utility>

#include "core/text.h"
#include "export/launcher.h"
#include "jit/source_text.h"
#include "user_code/matrix.h"
#include "user_code/partials.h"
#include "user_code/user_reducer.h"
#include "user_code/user_strategy.h"

namespace rb {
namespace {

using Role = Argument::Role;

std::string argument_text(const Argument& argument, const std::string& type) {
  switch (argument.role) {
    case Role::n:
    case Role::n32:
      return argument.divisor == 1 ? type + "(n)"
                                   : fmt::format("{}(n / {})", type, argument.divisor);
    case Role::rows:
    case Role::rows32:
      return type + "(rows)";
    case Role::cols:
    case Role::cols32:
      return type + "(cols)";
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

// Declares group_size and groups, and the extents of a matrix.
std::vector<std::string> grid_lines(const KernelFile& file, const Problem& problem,
                                    const Params& params) {
  const Arguments arguments(file.arguments);
  const std::string& size = params.at("GROUP_SIZE");
  std::vector<std::string> lines = {fmt::format("const i64 group_size = {};", size)};
  std::string span;
  if (file.takes_matrix()) {
    lines.push_back(fmt::format("const i64 cols = {}, rows = n / cols;", Slices(problem).elements));
    const std::uint64_t items = std::stoull(size);
    span = std::to_string(items / items_per_output(params.at(kPerOutput), items));
  } else {
    span = "group_size * " + params.at("ITEMS");
  }
  const std::string count = count_name(file.form);
  const bool has_count = arguments.has_count(file.form);
  if (!has_count && span != "1") {
    lines.push_back(
        refusal_line(fmt::format("{} % ({}) != 0", count, span),
                     fmt::format("the kernel takes no {0}, so {0} must fill whole groups", count)));
  }
  if (const std::uint64_t divisor = arguments.divisor(); divisor > 1) {
    lines.push_back(refusal_line(fmt::format("n % {} != 0", divisor),
                                 fmt::format("the kernel counts vectors of {}", divisor)));
  }
  if (arguments.has_32_bit_count()) {
    lines.push_back(refusal_line("n > INT32_MAX", "the kernel counts with 32 bits"));
  }
  lines.push_back(fmt::format("const i64 groups = {};",
                              params.contains("GROUPS") ? params.at("GROUPS")
                              : has_count ? fmt::format("max(1, ceil_div({}, {}))", count, span)
                                          : fmt::format("{} / ({})", count, span)));
  return lines;
}

// `index_type` is empty unless the partials have indices.
void add_fold(Launcher& launcher, const Problem& problem, const std::string& count,
              const std::string& index_type) {
  const auto line = [&](std::string text) { launcher.body.push_back(std::move(text)); };
  const bool has_index = !index_type.empty();
  launcher.host_operator = host_operator({combining(problem.op), info(problem.type).arithmetic});
  line(fmt::format("const auto values = out.read<op::Element>({});", count));
  if (has_index)
    line(fmt::format("const auto indices = out_index.read<{}>({});", index_type, count));
  line("op::Acc total = op::identity();");
  line(fmt::format("for (i64 k = 0; k < {}; ++k) {{", count));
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
}

}  // namespace

Launcher launcher_of(const UserStrategy& strategy, const Record& record, const DeviceInfo& device) {
  const Problem problem = record.workload.problem();
  const Params& params = record.outcome.params;
  const Notes& notes = record.outcome.notes;
  const KernelFile& file = strategy.file();
  const Arguments arguments(file.arguments, params);
  Launcher launcher{.kernel = without_line_markers(strategy.source(params)),
                    .body = grid_lines(file, problem, params),
                    .has_local_argument = arguments.has(Role::scratch)};
  if (device.backend == Backend::cuda && mentions(code_of(file.text), "main")) {
    launcher.kernel = fmt::format(
        "#define main unused_main  // the launcher has its own\n{}\n#undef main", launcher.kernel);
  }
  if (notes.contains(kOptionsNote)) launcher.options += " " + notes.at(kOptionsNote);
  const auto line = [&](std::string text) { launcher.body.push_back(std::move(text)); };
  if (launcher.has_local_argument) {
    line(fmt::format("const u64 scratch_bytes = group_size * {};", notes.at(kScratchNote)));
  }

  std::vector<std::string> passed;
  std::string index_type;
  for (const Argument& argument : arguments.passed(device.backend)) {
    const std::string width = split(notes.at(kWidthsNote), ',').at(passed.size());
    const std::string integer = width == "4" ? "i32" : "i64";
    if (argument.role == Role::out_index) index_type = integer;
    passed.push_back(argument_text(argument, integer));
    if (argument.role != Role::workspace) continue;
    passed.back() += std::to_string(passed.size());
    line(fmt::format("static Buffer {};", passed.back()));
    line(fmt::format("{}.write(std::vector<char>(groups * {}));", passed.back(), width));
  }
  if (arguments.has(Role::copy)) {
    line("static Buffer copy;  // the kernel overwrites its input");
    line("const i64 bytes = n * sizeof(Element);");
    line("copy.reserve(bytes + groups * group_size * sizeof(Answer));");
    line(device.backend == Backend::cuda
             ? "check(cudaMemcpy(copy.memory, x.memory, bytes, cudaMemcpyDeviceToDevice));"
             : "if (n > 0) check(clEnqueueCopyBuffer(runtime().queue, x.memory, copy.memory, 0, 0, "
               "bytes, 0, nullptr, nullptr), \"clEnqueueCopyBuffer\");");
  }
  if (arguments.answers_in_place()) line("const Buffer& out = copy;");
  const bool direct = file.finish == Finish::direct;
  const std::string lanes = notes.contains(kLanesNote) ? " * " + notes.at(kLanesNote) : "";
  const std::string cells = file.takes_matrix()            ? count_name(file.form)
                            : direct                       ? "1" + lanes
                            : file.finish == Finish::items ? "groups * group_size" + lanes
                                                           : "groups" + lanes;
  const auto declare = [&](const char* name, std::string_view type, const std::string& start) {
    line(fmt::format("static Buffer {};  // kept from call to call", name));
    // A kernel that leaves a total in out[0] may keep its work-groups' partials there first.
    line(fmt::format("{}.reserve({} * sizeof({}));", name,
                     direct && !file.takes_matrix() ? "groups" + lanes : cells, type));
    if (direct) line(fmt::format("{}.write(std::vector<{}>({}, {}));", name, type, cells, start));
  };
  if (arguments.has(Role::out)) {
    declare("out", info(info(problem.type).arithmetic).name,
            literal_text(empty_partial(problem.op, problem.type)));
  }
  if (!index_type.empty())
    declare("out_index", index_type, std::to_string(info(problem.op).first_index - 1));
  line("if (groups > 0) " +
       launch_line(device.backend, notes.at(kEntryNote), "groups", "group_size",
                   launcher.has_local_argument ? "scratch_bytes" : "", passed));
  const std::string outputs = index_type.empty()
                                  ? fmt::format("out.read<Answer>({})", cells)
                                  : fmt::format("out_index.read<{}>({})", index_type, cells);
  if (!file.finishes() || !lanes.empty()) {
    add_fold(launcher, problem, cells, index_type);
  } else if (!file.takes_matrix()) {
    line(fmt::format("return {}[0];", outputs));
  } else if (index_type.empty()) {
    line(fmt::format("return {};", outputs));
  } else {
    line(fmt::format("const auto indices = {};", outputs));
    line("return {indices.begin(), indices.end()};");
  }
  return launcher;
}

}  // namespace rb
