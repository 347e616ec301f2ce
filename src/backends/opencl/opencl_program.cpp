#include "backends/opencl/opencl_program.h"

#include <mutex>
#include <vector>

#include "core/text.h"

namespace rb {
namespace {

struct OpenclKernel final : Kernel {
  cl::Kernel handle;
  mutable std::mutex mutex;  // a cl_kernel holds the arguments of the launch being submitted
};

}  // namespace

OpenclProgram::OpenclProgram(const cl::CommandQueue& queue, const std::string& source,
                             const std::string& options)
    : device_(queue.getInfo<CL_QUEUE_DEVICE>()),
      program_(checked_opencl("clCreateProgramWithSource", [&](cl_int* status) {
        return cl::Program(queue.getInfo<CL_QUEUE_CONTEXT>(), source, false, status);
      })) {
  const cl_int status = program_.build({device_}, options.c_str());
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    const std::string log(trim(program_.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)));
    throw BuildError(log.empty() ? "clBuildProgram failed and left no log" : log);
  }
  check_opencl(status, "clBuildProgram");
}

std::unique_ptr<Kernel> OpenclProgram::kernel(const std::string& name) const {
  auto kernel = std::make_unique<OpenclKernel>();
  kernel->handle = checked_opencl(
      "clCreateKernel", [&](cl_int* status) { return cl::Kernel(program_, name.c_str(), status); });
  const auto query = [&](cl_kernel_work_group_info what, std::uint64_t* into) {
    check_opencl(kernel->handle.getWorkGroupInfo(device_, what, into), "clGetKernelWorkGroupInfo");
  };
  query(CL_KERNEL_WORK_GROUP_SIZE, &kernel->max_group_size);
  query(CL_KERNEL_LOCAL_MEM_SIZE, &kernel->local_bytes);
  return kernel;
}

void launch_opencl(const cl::CommandQueue& queue, const Kernel& kernel, std::uint64_t groups,
                   std::uint64_t group_size, std::span<const KernelArgument> arguments) {
  const auto& opencl = static_cast<const OpenclKernel&>(kernel);
  const std::scoped_lock lock(opencl.mutex);
  cl_uint index = 0;
  const auto set = [&](std::size_t bytes, const void* value) {
    check_opencl(clSetKernelArg(opencl.handle(), index++, bytes, value), "clSetKernelArg");
  };
  std::vector<Buffer> parts;  // a kernel keeps its arguments alive only once it is enqueued
  for (const KernelArgument& argument : arguments) {
    if (const auto* number = std::get_if<Value>(&argument)) {
      set(info(number->type).bytes, &number->bits);
    } else if (const auto* local = std::get_if<LocalMemory>(&argument)) {
      set(local->bytes, nullptr);
    } else {
      const auto& view = std::get<ArrayView>(argument);
      const bool is_part = view.offset != 0 && view.bytes != 0;
      set(sizeof(cl_mem), is_part ? &parts.emplace_back(sub_buffer(view)).memory : &view.memory);
    }
  }
  check_opencl(
      queue.enqueueNDRangeKernel(opencl.handle, cl::NullRange, groups * group_size, group_size),
      "clEnqueueNDRangeKernel");
}

Buffer sub_buffer(const ArrayView& view) {
  const cl_buffer_region region{view.offset, view.bytes};
  cl_mem part = checked_opencl("clCreateSubBuffer", [&](cl_int* status) {
    return clCreateSubBuffer(memory_of(view), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, status);
  });
  return {Backend::opencl, std::shared_ptr<_cl_mem>(part, clReleaseMemObject), view.bytes};
}

}  // namespace rb
