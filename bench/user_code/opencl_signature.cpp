#include <fmt/format.h>

#include <array>
#include <map>

#include "backends/opencl/opencl_device.h"
#include "backends/opencl/opencl_program.h"
#include "core/names.h"
#include "core/text.h"
#include "user_code/signature.h"

namespace rb {
namespace {

// Drivers report a typedef by its own name. The compiler knows what it stands for, so a kernel is
// added to the source that writes that down.
std::string behind_typedef(OpenclDevice& device, const std::string& source,
                           const std::string& name) {
  constexpr std::array kKnown = {"int", "uint", "long", "ulong", "ushort", "float", "double"};
  const bool has_f64 = device.info().has("f64");
  std::string probe =
      source + "\n__kernel void rb_probe(__global uchar* rb_found) {\n*rb_found = 0";
  for (std::size_t k = 0; k < kKnown.size() - (has_f64 ? 0 : 1); ++k) {
    probe += fmt::format(" + {} * __builtin_types_compatible_p({}, {})", k + 1, name, kKnown[k]);
  }
  try {
    const OpenclProgram program(device.queue(), probe + ";\n}\n", "-w");
    const Buffer cell = device.allocate(1);
    device.launch(*program.kernel("rb_probe"), 1, 1, std::array<KernelArgument, 1>{cell});
    std::uint8_t found = 0;
    device.read(cell, &found);
    return found == 0 ? name : kKnown.at(found - 1);
  } catch (const BuildError&) {
    return name;
  }
}

KernelParameter parameter_of(const cl::Kernel& kernel, cl_uint index) {
  std::string type = checked_opencl("clGetKernelArgInfo", [&](cl_int* status) {
    return kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index, status);
  });
  const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
  const bool is_local = space == CL_KERNEL_ARG_ADDRESS_LOCAL;
  const auto star = type.find('*');
  KernelParameter parameter{star == std::string::npos ? KernelParameter::Kind::value
                            : is_local                ? KernelParameter::Kind::local_pointer
                                                      : KernelParameter::Kind::global_pointer,
                            std::string(trim(type.substr(0, star))),
                            fmt::format("{}{} {}", is_local ? "__local " : "", type,
                                        kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index))};
  if (parameter.type.starts_with("unsigned ")) parameter.type.replace(0, 9, "u");
  if (parameter.type.starts_with("atomic_")) parameter.type.erase(0, 7);
  return parameter;
}

}  // namespace

UserProgram build_user_opencl(Device& device, const std::string& source, const std::string& entry) {
  auto& opencl = dynamic_cast<OpenclDevice&>(device);
  auto built = std::make_unique<OpenclProgram>(opencl.queue(), source, "-cl-kernel-arg-info");
  const cl::Program& program = built->handle();
  const cl::Device handle = opencl.queue().getInfo<CL_QUEUE_DEVICE>();
  auto kernels = split(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';');
  std::erase(kernels, "");
  Signature signature{choose_entry(kernels, entry)};
  const cl::Kernel kernel = checked_opencl("clCreateKernel", [&](cl_int* status) {
    return cl::Kernel(program, signature.entry.c_str(), status);
  });

  std::map<std::string, std::string> typedefs;
  for (cl_uint index = 0; index < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
    KernelParameter& parameter = signature.parameters.emplace_back(parameter_of(kernel, index));
    if (built_in_type(parameter.type)) continue;
    std::string& meaning = typedefs[parameter.type];
    if (meaning.empty()) meaning = behind_typedef(opencl, source, parameter.type);
    parameter.type = meaning;
  }
  signature.required_group_size =
      kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(handle)[0];
  signature.warnings = trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(handle));
  return {std::move(built), signature.entry, signature};
}

}  // namespace rb
