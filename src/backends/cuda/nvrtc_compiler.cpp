#include "backends/cuda/nvrtc_compiler.h"

#include <fmt/format.h>
#include <nvrtc.h>

#include <memory>

#include "core/names.h"
#include "core/shared_library.h"
#include "core/text.h"

namespace rb {
namespace {

struct Nvrtc {
  SharedLibrary library{RB_NVRTC_FILE, RB_CUDA_LIBRARY_DIR};
  RB_IMPORT(nvrtcVersion);
  RB_IMPORT(nvrtcGetErrorString);
  RB_IMPORT(nvrtcCreateProgram);
  RB_IMPORT(nvrtcDestroyProgram);
  RB_IMPORT(nvrtcAddNameExpression);
  RB_IMPORT(nvrtcCompileProgram);
  RB_IMPORT(nvrtcGetLoweredName);
  RB_IMPORT(nvrtcGetProgramLogSize);
  RB_IMPORT(nvrtcGetProgramLog);
  RB_IMPORT(nvrtcGetCUBINSize);
  RB_IMPORT(nvrtcGetCUBIN);
};

const Nvrtc& nvrtc() {
  static const Nvrtc api;
  return api;
}

void check(nvrtcResult status) {
  if (status != NVRTC_SUCCESS) throw DeviceError(nvrtc().nvrtcGetErrorString(status));
}

template <class GetSize, class Get>
std::string output_of(nvrtcProgram program, GetSize get_size, Get get) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string output(size, '\0');
  check(get(program, output.data()));
  return output;
}

}  // namespace

std::string nvrtc_version() {
  int major = 0;
  int minor = 0;
  check(nvrtc().nvrtcVersion(&major, &minor));
  return fmt::format("{}.{}", major, minor);
}

std::string compile_cuda(const std::string& source, int architecture) {
  return run_nvrtc({source, {"-w"}}, architecture).machine_code;
}

NvrtcOutput run_nvrtc(const NvrtcJob& job, int architecture) {
  const Nvrtc& api = nvrtc();
  std::vector<const char*> header_names;
  std::vector<const char*> header_texts;
  for (const auto& [name, text] : job.headers) {
    header_names.push_back(name.c_str());
    header_texts.push_back(text.c_str());
  }
  nvrtcProgram program = nullptr;
  check(api.nvrtcCreateProgram(&program, job.source.c_str(), "kernel.cu",
                               static_cast<int>(job.headers.size()), header_texts.data(),
                               header_names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(api.nvrtcDestroyProgram)> owner(
      &program, api.nvrtcDestroyProgram);
  for (const auto& name : job.names) check(api.nvrtcAddNameExpression(program, name.c_str()));

  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  std::vector<const char*> options = {target.c_str(), "--std=c++17"};
  for (const auto& option : job.options) options.push_back(option.c_str());
  const nvrtcResult status =
      api.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  NvrtcOutput output;
  const std::string log = output_of(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog);
  output.log = trim(log.substr(0, log.find('\0')));
  if (status != NVRTC_SUCCESS) throw BuildError(output.log);

  output.machine_code = output_of(program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN);
  for (const auto& name : job.names) {
    const char* symbol = nullptr;
    check(api.nvrtcGetLoweredName(program, name.c_str(), &symbol));
    output.symbols.emplace_back(symbol);
  }
  return output;
}

}  // namespace rb
