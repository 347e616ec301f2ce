#include "backends/cuda/nvrtc_compiler.h"

#include <fmt/format.h>
#include <nvrtc.h>

#include <array>
#include <memory>

#include "backends/cuda/shared_library.h"
#include "core/error.h"
#include "core/text.h"

namespace rb {
namespace {

struct Nvrtc {
  SharedLibrary library{RB_NVRTC_FILE};
  RB_IMPORT(nvrtcVersion);
  RB_IMPORT(nvrtcGetErrorString);
  RB_IMPORT(nvrtcCreateProgram);
  RB_IMPORT(nvrtcDestroyProgram);
  RB_IMPORT(nvrtcCompileProgram);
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
  const Nvrtc& api = nvrtc();
  nvrtcProgram program = nullptr;
  check(api.nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(api.nvrtcDestroyProgram)> owner(
      &program, api.nvrtcDestroyProgram);

  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  const std::array options = {target.c_str(), "--std=c++17", "-w"};
  if (api.nvrtcCompileProgram(program, options.size(), options.data()) != NVRTC_SUCCESS) {
    const std::string log = output_of(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog);
    throw BuildError(std::string(trim(log.substr(0, log.find('\0')))));
  }
  return output_of(program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN);
}

}  // namespace rb
