#include "suite/export/exporter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>

#include "core/text.h"
#include "jit/launch_plan.h"
#include "suite/export/launcher.h"

namespace rb {
namespace {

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

}  // namespace

ExportNames::ExportNames(const std::string& stem, Backend backend)
    : kernel(stem + (backend == Backend::cuda ? ".cu" : ".cl")),
      host(stem + (backend == Backend::cuda ? "_main.cu" : "_main.cpp")),
      program(stem) {}

Exported export_case(const Record& record, const DeviceInfo& device, const Catalogue& catalogue,
                     const ExportNames& names) {
  const Problem problem = record.workload.problem();
  const Launcher launcher =
      launcher_of(*catalogue.find(record.spec.strategy, device.backend), record, device);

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

  Fields fields = {{"ABOUT", about},
                   {"BUILD", build},
                   {"PROGRAM", names.program},
                   {"KERNEL_FILE", c_quoted(names.kernel)},
                   {"DEVICE", c_quoted(device.name)},
                   {"NEEDS_C11", launcher.needs_c11 ? "true" : "false"},
                   {"ELEMENT", cpp_name(problem.type)},
                   {"ONE", one_of(problem.type)},
                   {"ANSWER", cpp_name(problem.result_type())},
                   {"INPUTS", std::to_string(info(problem.op).inputs)},
                   {"OPERATOR", launcher.host_operator},
                   {"BODY", fmt::format("  {}", fmt::join(launcher.body, "\n  "))}};
  fields["FOLD"] = launcher.host_operator.empty() ? "" : filled("fold.in", fields);
  fields["PRELUDE"] = is_cuda ? "#include " + c_quoted(names.kernel)
                              : "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>";
  fields["RUNTIME"] = filled(is_cuda ? "cuda.in" : "opencl.in", fields);
  return {fmt::format("{}\n// {} launches it.\n{}\n", about, names.host, trim(launcher.kernel)),
          filled("main.in", fields), build};
}

}  // namespace rb
