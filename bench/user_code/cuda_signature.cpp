#include "user_code/signature.h"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>

#include "backends/cuda/cuda_device.h"
#include "backends/cuda/nvrtc_compiler.h"
#include "core/names.h"
#include "core/text.h"
#include "jit/source_text.h"
#include "user_code/nvcc.h"

namespace rb {
namespace {

// NVRTC has no standard library, and kernels written for nvcc expect these few.
std::map<std::string, std::string> standard_headers() {
  const std::map<std::string, std::string> texts = {
      {"assert", ""},
      {"float",
       "#define FLT_MAX 0x1.fffffep127f\n#define FLT_MIN 0x1p-126f\n#define FLT_EPSILON 0x1p-23f\n"
       "#define DBL_MAX 0x1.fffffffffffffp1023\n#define DBL_MIN 0x1p-1022\n"
       "#define DBL_EPSILON 0x1p-52\n"},
      {"limits", "#include <cuda/std/climits>\n"},
      {"math",
       "#ifndef INFINITY\n#define INFINITY __int_as_float(0x7f800000)\n#endif\n"
       "#ifndef NAN\n#define NAN __int_as_float(0x7fffffff)\n#endif\n"},
      {"stddef", "namespace std { using ::size_t; using ::ptrdiff_t; }\n"},
      {"stdint",
       "#include <cuda/std/cstdint>\nnamespace std {\n"
       "using ::int16_t; using ::int32_t; using ::int64_t;\n"
       "using ::uint16_t; using ::uint32_t; using ::uint64_t;\n}\n"},
      {"stdio", ""},
      {"stdlib", ""}};
  std::map<std::string, std::string> headers;
  for (const auto& [name, text] : texts) headers[name + ".h"] = headers["c" + name] = text;
  return headers;
}

using Tokens = std::vector<std::string>;

// The last word of each parameter in the list that opens at tokens[k].
Tokens names_in_list(const Tokens& tokens, std::size_t k) {
  Tokens names(1);
  for (int depth = 0; ++k < tokens.size() && (depth > 0 || tokens[k] != ")");) {
    const char first = tokens[k].front();
    depth += first == '(' || first == '<' ? 1 : first == ')' || first == '>' ? -1 : 0;
    if (depth == 0 && first == ',') names.emplace_back();
    if (depth == 0 && word_length(tokens[k]) > 0) names.back() = tokens[k];
  }
  return names;
}

// The word before the first bracket after each __global__, passing over attributes. `names` gets
// those of each kernel's parameters, which the compiler does not report.
Tokens kernels_in(const std::string& source, std::map<std::string, Tokens>& names) {
  const Tokens tokens = tokens_of(code_of(source));
  Tokens kernels;
  bool searching = false;
  int depth = 0;
  for (std::size_t k = 0; k < tokens.size(); ++k) {
    searching = searching || tokens[k] == "__global__";
    if (!searching) continue;
    if (tokens[k] == ")") --depth;
    if (tokens[k] != "(" || depth++ > 0 || tokens[k - 1].starts_with("__")) continue;
    if (tokens[k - 1] != ">") {  // which would end an instantiation
      add_once(kernels, tokens[k - 1]);
      names[tokens[k - 1]] = names_in_list(tokens, k);
    }
    searching = false;
    depth = 0;
  }
  return kernels;
}

// "unsigned int const*"
KernelParameter cuda_parameter(const std::string& declaration) {
  static const std::map<std::string, std::string> opencl_names = {
      {"longlong", "long"},     {"ulonglong", "ulong"},       {"__half", "half"},
      {"__half2", "half2"},     {"__nv_bfloat16", "ushort"},  {"longlong2", "long2"},
      {"ulonglong2", "ulong2"}, {"__nv_bfloat162", "ushort2"}};
  std::string type;
  for (const auto& token : tokens_of(declaration)) {
    if (token == "*" || token == "const" || token == "volatile" || token == "restrict") continue;
    type += token == "unsigned" ? "u" : token;
  }
  const bool is_pointer = declaration.find('*') != std::string::npos;
  return {is_pointer ? KernelParameter::Kind::global_pointer : KernelParameter::Kind::value,
          opencl_names.contains(type) ? opencl_names.at(type) : type, declaration, "",
          mentions(declaration, "const")};
}

// From the mangled name of "void rb_probe<void (*)(float const*, int)>()".
std::vector<KernelParameter> parameters_in(const std::string& mangled) {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
  const std::string name = demangled ? demangled.get() : "";
  const auto start = name.find("(*)(");
  if (start == std::string::npos) throw DeviceError("cannot read the signature " + mangled);
  std::vector<KernelParameter> parameters;
  std::string declaration;
  int depth = 0;
  for (const char c : name.substr(start + 4)) {
    if (depth == 0 && (c == ',' || c == ')')) {
      if (!declaration.empty())
        parameters.push_back(cuda_parameter(std::string(trim(declaration))));
      if (c == ')') break;
      declaration.clear();
      continue;
    }
    depth += c == '<' || c == '(' ? 1 : c == '>' || c == ')' ? -1 : 0;
    declaration += c;
  }
  return parameters;
}

// NVRTC is much the quicker, but takes device code only.
NvrtcOutput compile_device_code(const NvrtcJob& job, int architecture) {
  try {
    return run_nvrtc(job, architecture);
  } catch (const BuildError& failure) {
    if (auto output = run_nvcc(job.source, job.names, architecture)) return *output;
    throw BuildError(fmt::format(
        "{}\na file with host code or the standard library needs nvcc, which is not on the PATH",
        failure.what()));
  }
}

}  // namespace

UserCuda compile_user_cuda(const std::string& source, const std::string& entry, int architecture) {
  std::map<std::string, Tokens> names;
  const std::string chosen = choose_entry(kernels_in(source, names), entry);
  NvrtcJob job{
      source + "\ntemplate <class Kernel> __global__ void rb_probe() {}\n",
      {"--include-path=" RB_CUDA_INCLUDE_DIR, "--include-path=" RB_CUDA_INCLUDE_DIR "/cccl"},
      standard_headers(),
      {"&" + chosen, fmt::format("rb_probe<decltype(&{})>", chosen)}};
  NvrtcOutput output = compile_device_code(job, architecture);
  auto parameters = parameters_in(output.symbols[1]);
  if (const Tokens& own = names[bare_name(chosen)]; own.size() == parameters.size()) {
    for (std::size_t k = 0; k < own.size(); ++k) parameters[k].name = own[k];
  }
  return {std::move(output.machine_code), output.symbols[0], {chosen, parameters, 0, output.log}};
}

UserProgram build_user_cuda(Device& device, const std::string& source, const std::string& entry) {
  const auto& gpu = dynamic_cast<CudaDevice&>(device);
  const UserCuda built = compile_user_cuda(source, entry, gpu.architecture());
  auto program = gpu.load(built.machine_code);
  const std::uint64_t local_bytes = program->kernel(built.symbol)->local_bytes;
  return {std::move(program), built.symbol, built.signature, local_bytes};
}

}  // namespace rb
