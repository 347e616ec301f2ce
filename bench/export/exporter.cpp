#include "export/exporter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <numeric>
#include <utility>

#include "core/text.h"
#include "export/launcher.h"
#include "jit/kernel_strategy.h"
#include "user_code/user_strategy.h"

namespace rb {
namespace {

using Fields = std::map<std::string, std::string>;

// A template with its #include and #if lines resolved.
std::string template_for(const Problem& problem, Backend backend, const Launcher& launcher) {
  Preprocessor text = embedded_preprocessor();
  text.define("IS_CUDA", backend == Backend::cuda ? 1 : 0);
  text.define("INPUTS", info(problem.op).inputs());
  text.define("IS_WHOLE", problem.is_whole() ? 1 : 0);
  text.define("HAS_PREMISES", launcher.has_premises ? 1 : 0);
  text.define("NEEDS_C11", launcher.needs_c11 ? 1 : 0);
  text.define("HAS_LOCAL_ARGUMENT", launcher.has_local_argument ? 1 : 0);
  text.define("FOLDS_ON_HOST", launcher.host_operator.empty() ? 0 : 1);
  text.include(embedded_file("export/main.in"));
  return text.text(false);
}

// Replaces each @NAME@ in one pass, so that a user's text is never taken for one.
std::string filled(const std::string& form, const Fields& fields) {
  std::string text;
  bool is_name = false;
  for (const auto& piece : split(form, '@')) {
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

Launcher launcher_for(const Strategy& strategy, const Record& record, const DeviceInfo& device,
                      const SizeLimit& limit) {
  const auto* users = dynamic_cast<const UserStrategy*>(&strategy);
  Launcher launcher =
      users != nullptr ? launcher_of(*users, record, device)
                       : launcher_of(dynamic_cast<const KernelStrategy&>(strategy), record, device);
  const auto refuse = [&](const std::string& condition, const std::string& why) {
    launcher.body.insert(launcher.body.begin(), refusal_line(condition, why));
  };
  if (!record.workload.is_whole()) {
    const Slices slices(record.workload.problem());
    refuse(fmt::format("n == 0 || n % {} != 0", slices.elements),
           "give one or more " + slices.name);
  }
  if (limit.only || limit.multiple > 1) {
    refuse(limit.only ? fmt::format("n != {}", *limit.only)
                      : fmt::format("n % {} != 0", limit.multiple),
           "the kernel is wrong at some sizes, so this takes " + limit.text());
  }
  return launcher;
}

// The comment that both files start with.
std::string heading(const Record& record, const DeviceInfo& device) {
  const Workload& workload = record.workload;
  std::string text = fmt::format(
      "// {} of {}{} by the strategy {}, exported by reducebench.\n// Verified {} on {}, with",
      info(workload.op).name, info(workload.type).name,
      workload.ddof == 0 ? "" : fmt::format(", with ddof {},", workload.ddof), record.spec.strategy,
      workload.axis
          ? fmt::format("along axis {} of the shape {}", *workload.axis, shape_text(workload.shape))
          : fmt::format("at n = {}", workload.n),
      printable(device.name));
  for (const auto& [name, value] : record.outcome.params)
    text += fmt::format("\n//   {} = {}", name, value);
  return text;
}

}  // namespace

void suit_to_any_size(Case& spec, const Workload& workload, const DeviceInfo& device,
                      const Catalogue& catalogue) {
  const StrategyPtr strategy = catalogue.find(spec.strategy, device.backend);
  const auto* kernels = dynamic_cast<const KernelStrategy*>(strategy.get());
  if (kernels == nullptr || !kernels->is_built_in() || !workload.is_whole()) return;
  const Problem problem = workload.problem();
  const Params for_large = kernels->plan(problem.resized(kLargeInput), device, spec.chosen).params;
  if (for_large == kernels->plan(problem, device, spec.chosen).params) return;
  spec.preset = for_large;
  spec.tuned = false;
}

Exported export_case(const Record& record, const DeviceInfo& device, const Catalogue& catalogue,
                     const SizeLimit& limit) {
  const Problem problem = record.workload.problem();
  const Launcher launcher =
      launcher_for(*catalogue.find(record.spec.strategy, device.backend), record, device, limit);
  const std::string about = heading(record, device);
  const bool is_cuda = device.backend == Backend::cuda;
  const std::string program = fmt::format(
      "{}_{}_{}{}", info(problem.op).name, info(problem.type).name, record.spec.strategy,
      problem.is_whole() ? "" : fmt::format("_{}", name_of(problem.form())));
  const std::string kernel_file = program + (is_cuda ? ".cu" : ".cl");
  const std::string host_file = program + (is_cuda ? "_main.cu" : "_main.cpp");
  const std::string build =
      is_cuda ? fmt::format("nvcc -O2 -std=c++17 -arch=native {} -o {}", host_file, program)
              : fmt::format("c++ -O2 -std=c++17 {} -o {} -lOpenCL", host_file, program);

  const Fields fields = {{"KERNEL_FILE", c_quoted(kernel_file)},
                         {"DEVICE", c_quoted(device.name)},
                         {"OPTIONS", c_quoted(launcher.options)},
                         {"ELEMENT", cpp_name(problem.type)},
                         {"ONE", one_of(problem.type)},
                         {"ANSWER", cpp_name(problem.result_type())},
                         {"SLICES", Slices(problem).name},
                         {"OUTPUT", problem.form() == Form::rows ? "row" : "column"},
                         {"OPERATOR", launcher.host_operator},
                         {"BODY", fmt::format("  {}", fmt::join(launcher.body, "\n  "))}};
  const bool takes_two = info(problem.op).inputs() == 2;
  const std::uint64_t count =
      problem.is_whole() ? limit.only.value_or(std::lcm(limit.multiple, 1024)) : problem.n();
  const std::string usage = fmt::format(
      "// Build:  {0}\n// Run:    ./{1} {3}, on that many ones\n//         ./{1} x.bin{2}, on raw "
      "elements",
      build, program, takes_two ? " y.bin" : "", count);
  const std::string host = filled(template_for(problem, device.backend, launcher), fields);
  return {
      {{kernel_file,
        fmt::format("{}\n// {} launches it.\n\n{}\n", about, host_file, trim(launcher.kernel))},
       {host_file, fmt::format("{}\n//\n{}\n\n{}", about, usage, without_unused(host))}},
      fmt::format("{} && ./{} {}{}", build, program, count, problem.is_whole() ? "" : " | head")};
}

}  // namespace rb
