#include "user_code/nvcc.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/wait.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "core/machine.h"
#include "core/names.h"
#include "core/text.h"

namespace rb {
namespace {

constexpr int kCommandNotFound = 127;

class TemporaryFolder {
 public:
  TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "reducebench-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot make a folder for nvcc");
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string operator/(const char* name) const { return path_ + '/' + name; }

 private:
  std::string path_;
};

// PTX spells the array out: "rb_symbols[2] = {_Z3sumPKfPf, ...};"
std::vector<std::string> symbols_in(const std::string& ptx) {
  const auto open = ptx.find('{', ptx.find(" rb_symbols["));
  if (open == std::string::npos) throw DeviceError("nvcc's output does not name the kernel");
  auto symbols = split(ptx.substr(open + 1, ptx.find('}', open) - open - 1), ',');
  for (std::string& symbol : symbols) symbol = std::string(trim(symbol));
  return symbols;
}

}  // namespace

std::optional<NvrtcOutput> run_nvcc(const std::string& source,
                                    const std::vector<std::string>& names, int architecture) {
  const TemporaryFolder folder;
  std::ofstream(folder / "kernel.cu")
      << fmt::format("{}\n__device__ void* rb_symbols[] = {{(void*){}}};\n", source,
                     fmt::join(names, ", (void*)"));
  const std::string command = fmt::format(
      "nvcc -std=c++17 -arch=sm_{0} -cubin --keep --keep-dir {1} {1}kernel.cu "
      "-o {1}kernel.cubin >{1}log 2>&1",
      architecture, shell_quoted(folder / ""));
  const int status = std::system(command.c_str());  // NOLINT(cert-env33-c,concurrency-mt-unsafe)
  if (WIFEXITED(status) && WEXITSTATUS(status) == kCommandNotFound) return std::nullopt;
  const auto made = [&](const char* name) { return read_file(folder / name).value_or(""); };
  const std::string log(trim(made("log")));
  if (status != 0) throw BuildError(log);
  return NvrtcOutput{made("kernel.cubin"), log, symbols_in(made("kernel.ptx"))};
}

}  // namespace rb
