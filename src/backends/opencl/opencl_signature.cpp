#include "backends/opencl/opencl_signature.h"

#include <fmt/format.h>

#include <array>
#include <map>

#include "backends/opencl/opencl_buffer.h"
#include "backends/opencl/opencl_program.h"
#include "core/error.h"
#include "core/text.h"

namespace rb {
namespace {

// Drivers report a typedef by its own name. The compiler knows what it stands for, so a kernel is
// added to the source that writes that down.
std::string behind_typedef(const cl::CommandQueue& queue, const std::string& source,
                           const std::string& name) {
  constexpr std::array kKnown = {"int", "uint", "long", "ulong", "ushort", "float", "double"};
  const bool has_f64 = queue.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0;
  std::string probe =
      source + "\n__kernel void rb_probe(__global uchar* rb_found) {\n*rb_found = 0";
  for (std::size_t k = 0; k < kKnown.size() - (has_f64 ? 0 : 1); ++k) {
    probe += fmt::format(" + {} * __builtin_types_compatible_p({}, {})", k + 1, name, kKnown[k]);
  }
  try {
    const auto kernel = build_opencl_program(queue, probe + ";\n}\n", "-w")->kernel("rb_probe");
    const auto cell = make_opencl_buffer(queue, 1, false);
    kernel->set_buffer(0, *cell);
    kernel->launch(1, 1);
    std::uint8_t found = 0;
    cell->read(0, std::as_writable_bytes(std::span(&found, 1)));
    return found == 0 ? name : kKnown.at(found - 1);
  } catch (const BuildError&) {
    return name;
  }
}

Formal formal_of(const cl::Kernel& kernel, cl_uint index) {
  std::string type = checked_opencl("clGetKernelArgInfo", [&](cl_int* status) {
    return kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index, status);
  });
  const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
  const bool is_local = space == CL_KERNEL_ARG_ADDRESS_LOCAL;
  const auto star = type.find('*');
  Formal formal{star == std::string::npos ? Formal::Kind::value
                : is_local                ? Formal::Kind::local_pointer
                                          : Formal::Kind::global_pointer,
                std::string(trim(type.substr(0, star))),
                fmt::format("{}{} {}", is_local ? "__local " : "", type,
                            kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index))};
  if (formal.type.starts_with("unsigned ")) formal.type.replace(0, 9, "u");
  if (formal.type.starts_with("atomic_")) formal.type.erase(0, 7);
  return formal;
}

}  // namespace

Signature opencl_signature(const cl::CommandQueue& queue, const cl::Program& program,
                           const std::string& source, const std::string& entry) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  auto kernels = split(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';');
  std::erase(kernels, "");
  Signature signature{choose_entry(kernels, entry)};
  const cl::Kernel kernel = checked_opencl("clCreateKernel", [&](cl_int* status) {
    return cl::Kernel(program, signature.entry.c_str(), status);
  });

  std::map<std::string, std::string> typedefs;
  for (cl_uint index = 0; index < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
    Formal& formal = signature.formals.emplace_back(formal_of(kernel, index));
    if (built_in_type(formal.type)) continue;
    std::string& meaning = typedefs[formal.type];
    if (meaning.empty()) meaning = behind_typedef(queue, source, formal.type);
    formal.type = meaning;
  }
  signature.required_group_size =
      kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device)[0];
  signature.warnings = trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
  return signature;
}

}  // namespace rb
