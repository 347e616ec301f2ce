// nvcc needs no GPU, so the CUDA form of an exported program is at least compiled.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "../core/scratch.h"
#include "core/machine.h"
#include "core/text.h"
#include "export/exporter.h"
#include "user_code/user_reducer.h"

namespace rb {
namespace {

const DeviceInfo kGpu{
    .backend = Backend::cuda,
    .kind = "gpu",
    .vendor = "NVIDIA Corporation",
    .limits = {.compute_units = 80, .max_group_size = 1024, .local_memory_bytes = 48 << 10},
    .features = {"atomics_64", "f32_subnormals", "f64", "ptx", "shuffles"}};

void expect_compiles(const Record& record, const Catalogue& catalogue) {
  if (std::string_view(RB_NVCC).empty()) GTEST_SKIP() << "no nvcc";
  Scratch folder;
  std::string program;
  for (const auto& [name, text] : export_case(record, kGpu, catalogue).files) {
    const std::string path = folder.write(name, text);
    if (name.ends_with("_main.cu")) program = shell_quoted(path);
  }
  const std::string command =
      fmt::format("{0} -std=c++17 -c {1} -o {1}.o", shell_quoted(RB_NVCC), program);
  EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(cert-env33-c)
}

TEST(CudaExport, OfOurColumnsCompiles) {
  expect_compiles(
      {{.op = Op::var, .n = 1 << 20, .shape = {1024, 1024}, .axis = 0}, {.strategy = "exact"}},
      Catalogue());
}

TEST(CudaExport, OfAUsersRowsCompilesBesideTheirOwnMain) {
  const KernelFile file{
      .name = "mine",
      .language = Backend::cuda,
      .text = read_file(RB_EXAMPLES "/starter_rows.cu").value() + "int main() { return 0; }",
      .arguments = "x,rows,cols,out,scratch",
      .form = Form::rows};
  Record record{{.n = 800, .shape = {8, 100}, .axis = 1}, {.strategy = "mine"}};
  record.outcome.params = {{"GROUP_SIZE", "256"}, {"PER_OUTPUT", "group"}};
  record.outcome.notes = {{kEntryNote, "row_sum"}, {kScratchNote, "8"}, {kWidthsNote, "4,8,8,4"}};
  expect_compiles(record, Catalogue({file}));
}

}  // namespace
}  // namespace rb
