#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <map>
#include <vector>

#include "backends/opencl/opencl_device.h"
#include "backends/opencl/opencl_program.h"
#include "core/names.h"
#include "core/text.h"
#include "jit/source_text.h"
#include "user_code/signature.h"

namespace rb {
namespace {

// Some drivers print a count of errors straight to the terminal, even for a build that is retried.
class Silence {
 public:
  Silence() : saved_(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
  }
  Silence(const Silence&) = delete;
  ~Silence() {
    dup2(saved_, STDERR_FILENO);
    close(saved_);
  }

 private:
  int saved_;
};

// What a constant expression comes to at the end of the source, or 0 if it does not compile. A
// kernel is added that writes it down.
std::uint32_t ask_compiler(OpenclDevice& device, const std::string& source,
                           const std::string& options, const std::string& expression) {
  const std::string probe =
      fmt::format("{}\n__kernel void rb_probe(__global uint* rb_found) {{\n*rb_found = {};\n}}\n",
                  source, expression);
  try {
    const OpenclProgram program(device.queue(), probe, "-w " + options);
    std::uint32_t found = 0;
    const Buffer cell = device.allocate(sizeof found);
    device.launch(*program.kernel("rb_probe"), 1, 1, std::array<KernelArgument, 1>{cell});
    device.read(cell, &found);
    return found;
  } catch (const BuildError&) {
    return 0;
  }
}

// Drivers report a typedef by its own name.
std::string behind_typedef(OpenclDevice& device, const std::string& source,
                           const std::string& options, const std::string& name) {
  std::vector<std::string> known;
  for (const std::string scalar : {"int", "uint", "long", "ulong", "ushort", "float", "double"}) {
    if (scalar == "double" && !device.info().has("f64")) continue;
    for (const char* lanes : {"", "2", "4", "8", "16"}) known.push_back(scalar + lanes);
  }
  std::string place = "0";
  for (std::size_t k = 0; k < known.size(); ++k) {
    place += fmt::format(" + {} * __builtin_types_compatible_p({}, {})", k + 1, name, known[k]);
  }
  const std::uint32_t found = ask_compiler(device, source, options, place);
  return found == 0 ? name : known.at(found - 1);
}

// What lies between the braces of a function; empty if a macro writes it.
std::string body_of(const std::string& code, const std::string& name) {
  const std::string marked = replace_identifiers(
      code, [&](const std::string& word) { return word == name ? std::string("@") : word; });
  for (auto at = marked.find('@'); at != std::string::npos; at = marked.find('@', at + 1)) {
    const auto open = marked.find_first_of("{;", at);
    if (open == std::string::npos || marked[open] == ';') continue;
    if (marked[marked.find_first_not_of(" \t\n", at + 1)] != '(') continue;
    int depth = 0;
    for (auto k = open; k < marked.size(); ++k) {
      if (marked[k] == '{') ++depth;
      if (marked[k] == '}' && --depth == 0) return marked.substr(open + 1, k - open - 1);
    }
  }
  return {};
}

// The size of the local arrays that a kernel declares, which PoCL 5 and 6 report as 0.
std::uint64_t declared_local_bytes(OpenclDevice& device, const std::string& source,
                                   const Signature& signature) {
  std::string members;
  for (const std::string& statement : split(body_of(code_of(source), signature.entry), ';')) {
    const std::string line = statement.substr(statement.find_last_of("{}") + 1);
    const std::string member = replace_identifiers(line, [](const std::string& word) {
      return word == "local" || word == "__local" ? "" : word;
    });
    const bool is_array =
        line.find('[') != std::string::npos && line.find('=') == std::string::npos;
    if (member != line && is_array) members += member + ";\n";
  }
  if (members.empty()) return 0;
  return ask_compiler(device, source, signature.options, "sizeof(struct {\n" + members + "})");
}

KernelParameter parameter_of(const cl::Kernel& kernel, cl_uint index) {
  std::string type = checked_opencl("clGetKernelArgInfo", [&](cl_int* status) {
    return kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index, status);
  });
  const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
  const bool is_local = space == CL_KERNEL_ARG_ADDRESS_LOCAL;
  const auto star = type.find('*');
  const std::string name = kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index);
  const auto qualifiers = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index);
  KernelParameter parameter{
      star == std::string::npos ? KernelParameter::Kind::value
      : is_local                ? KernelParameter::Kind::local_pointer
                                : KernelParameter::Kind::global_pointer,
      std::string(trim(type.substr(0, star))),
      fmt::format("{}{} {}", is_local ? "__local " : "", type, name), name,
      space == CL_KERNEL_ARG_ADDRESS_CONSTANT || (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0};
  if (parameter.type.starts_with("unsigned ")) parameter.type.replace(0, 9, "u");
  if (parameter.type.starts_with("atomic_")) parameter.type.erase(0, 7);
  return parameter;
}

// Drivers compile as OpenCL C 1.2 unless they are told otherwise. `options` says what it took.
std::unique_ptr<OpenclProgram> build_in_any_version(OpenclDevice& device, const std::string& source,
                                                    std::string& options) {
  std::string first_log;
  for (const char* version : {"", "-cl-std=CL2.0", "-cl-std=CL3.0"}) {
    options = version;
    try {
      return std::make_unique<OpenclProgram>(device.queue(), source,
                                             "-cl-kernel-arg-info " + options);
    } catch (const BuildError& failure) {
      if (options.empty()) first_log = failure.what();
    } catch (const DeviceError&) {
      if (options.empty()) throw;  // otherwise the driver does not know that version
    }
  }
  for (const std::string& word : tokens_of(first_log)) {
    if (!word.starts_with("work_group_") && !word.starts_with("sub_group_")) continue;
    if (!mentions(source, word)) continue;
    first_log += fmt::format(
        "\nit fails as OpenCL C 2.0 and 3.0 too; {} is optional there, and {} may lack it", word,
        device.info().id);
    break;
  }
  throw BuildError(first_log);
}

}  // namespace

UserProgram build_user_opencl(Device& device, const std::string& source, const std::string& entry) {
  auto& opencl = dynamic_cast<OpenclDevice&>(device);
  const Silence silence;
  std::string options;
  auto built = build_in_any_version(opencl, source, options);
  const cl::Program& program = built->handle();
  const cl::Device handle = opencl.queue().getInfo<CL_QUEUE_DEVICE>();
  auto kernels = split(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';');
  std::erase(kernels, "");
  Signature signature{.entry = choose_entry(kernels, entry), .options = options};
  const cl::Kernel kernel = checked_opencl("clCreateKernel", [&](cl_int* status) {
    return cl::Kernel(program, signature.entry.c_str(), status);
  });

  std::map<std::string, std::string> typedefs;
  for (cl_uint index = 0; index < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
    KernelParameter& parameter = signature.parameters.emplace_back(parameter_of(kernel, index));
    if (built_in_type(parameter.type)) continue;
    std::string& meaning = typedefs[parameter.type];
    if (meaning.empty()) meaning = behind_typedef(opencl, source, options, parameter.type);
    parameter.type = meaning;
  }
  signature.required_group_size =
      kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(handle)[0];
  signature.warnings = trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(handle));
  std::uint64_t local_bytes = built->kernel(signature.entry)->local_bytes;
  if (local_bytes == 0) local_bytes = declared_local_bytes(opencl, source, signature);
  return {std::move(built), signature.entry, signature, local_bytes};
}

}  // namespace rb
