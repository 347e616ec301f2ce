#include "backends/cuda/nvrtc_compiler.h"

#include <fmt/format.h>

#include <memory>

#include "backends/cuda/nvrtc_library.h"
#include "core/names.h"
#include "core/text.h"

namespace rb {

std::string compile_cuda(const std::string& source, int architecture) {
  return run_nvrtc({source, {"-w"}}, architecture).machine_code;
}

NvrtcOutput run_nvrtc(const NvrtcJob& job, int architecture) {
  const Nvrtc api = nvrtc_for(architecture);
  std::vector<const char*> header_names;
  std::vector<const char*> header_texts;
  for (const auto& [name, text] : job.headers) {
    header_names.push_back(name.c_str());
    header_texts.push_back(text.c_str());
  }
  nvrtcProgram program = nullptr;
  api.check(api.nvrtcCreateProgram(&program, job.source.c_str(), "kernel.cu",
                                   static_cast<int>(job.headers.size()), header_texts.data(),
                                   header_names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(api.nvrtcDestroyProgram)> owner(
      &program, api.nvrtcDestroyProgram);
  for (const auto& name : job.names) api.check(api.nvrtcAddNameExpression(program, name.c_str()));

  const int target = api.target_for(architecture);
  const bool is_known = target == architecture;
  std::vector<std::string> options = {
      fmt::format("--gpu-architecture={}_{}", is_known ? "sm" : "compute", target), "--std=c++17"};
  // The headers of this NVRTC's own version, as a toolkit and NVIDIA's wheels lay them out.
  for (const char* headers : {"../include", "../include/cccl", "../../cuda_runtime/include"}) {
    options.push_back("--include-path=" + (api.folder() / headers).string());
  }
  options.insert(options.end(), job.options.begin(), job.options.end());
  std::vector<const char*> words;
  words.reserve(options.size());
  for (const auto& option : options) words.push_back(option.c_str());
  const nvrtcResult status =
      api.nvrtcCompileProgram(program, static_cast<int>(words.size()), words.data());

  const auto fetch = [&](auto get_size, auto get) {
    std::size_t size = 0;
    api.check(get_size(program, &size));
    std::string bytes(size, '\0');
    api.check(get(program, bytes.data()));
    return bytes;
  };
  NvrtcOutput output;
  const std::string log = fetch(api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog);
  output.log = trim(log.substr(0, log.find('\0')));
  if (status != NVRTC_SUCCESS) throw BuildError(output.log);

  output.machine_code = is_known ? fetch(api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN)
                                 : fetch(api.nvrtcGetPTXSize, api.nvrtcGetPTX);
  for (const auto& name : job.names) {
    const char* symbol = nullptr;
    api.check(api.nvrtcGetLoweredName(program, name.c_str(), &symbol));
    output.symbols.emplace_back(symbol);
  }
  return output;
}

}  // namespace rb
