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
      return type + "(n)";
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
void add_fold(Launcher& launcher, const Problem& problem, const std::string& index_type) {
  const auto line = [&](std::string text) { launcher.body.push_back(std::move(text)); };
  const bool has_index = !index_type.empty();
  launcher.host_operator = host_operator({combining(problem.op), info(problem.type).arithmetic});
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
}

}  // namespace

Launcher launcher_of(const UserStrategy& strategy, const Record& record, const DeviceInfo& device) {
  const Problem problem = record.workload.problem();
  const Params& params = record.outcome.params;
  const Notes& notes = record.outcome.notes;
  const KernelFile& file = strategy.file();
  const Arguments arguments(file.arguments);
  Launcher launcher{.kernel = without_line_markers(strategy.source(params)),
                    .body = grid_lines(file, problem, params),
                    .has_local_argument = arguments.has(Role::scratch)};
  const auto line = [&](std::string text) { launcher.body.push_back(std::move(text)); };
  if (launcher.has_local_argument) {
    line(fmt::format("const u64 scratch_bytes = group_size * {};", notes.at(kScratchNote)));
  }

  std::vector<std::string> passed;
  std::string index_type;
  for (const Argument& argument : arguments.passed(device.backend)) {
    const std::string integer =
        split(notes.at(kWidthsNote), ',').at(passed.size()) == "4" ? "i32" : "i64";
    if (argument.role == Role::out_index) index_type = integer;
    passed.push_back(argument_text(argument, integer));
  }
  const char* cells = file.takes_matrix() ? count_name(file.form) : file.direct ? "1" : "groups";
  const auto declare = [&](const char* name, std::string_view type, const std::string& start) {
    line(fmt::format("static Buffer {};  // kept from call to call", name));
    line(file.direct ? fmt::format("{}.write(std::vector<{}>({}, {}));", name, type, cells, start)
                     : fmt::format("{}.reserve({} * sizeof({}));", name, cells, type));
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
  if (!file.finishes()) {
    add_fold(launcher, problem, index_type);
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
