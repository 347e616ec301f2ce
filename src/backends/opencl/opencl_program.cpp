#include "backends/opencl/opencl_program.h"

#include <map>
#include <utility>

#include "backends/opencl/opencl_buffer.h"
#include "backends/opencl/opencl_signature.h"
#include "core/error.h"
#include "core/text.h"

namespace rb {
namespace {

class OpenclKernel final : public Kernel {
 public:
  OpenclKernel(cl::CommandQueue queue, cl::Kernel kernel)
      : queue_(std::move(queue)), kernel_(std::move(kernel)) {}

  [[nodiscard]] std::uint64_t max_group_size() const override {
    return query<CL_KERNEL_WORK_GROUP_SIZE>();
  }
  [[nodiscard]] std::uint64_t local_bytes() const override {
    return query<CL_KERNEL_LOCAL_MEM_SIZE>();
  }

  void set_buffer(unsigned index, Buffer& buffer) override {
    check_opencl(kernel_.setArg(index, OpenclBuffer::native(buffer)), "clSetKernelArg");
  }

  void set_range(unsigned index, Buffer& buffer, std::uint64_t at, std::uint64_t bytes) override {
    const cl_buffer_region region{at, bytes};
    ranges_[index] = checked_opencl("clCreateSubBuffer", [&](cl_int* status) {
      return OpenclBuffer::native(buffer).createSubBuffer(
          CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, status);
    });
    check_opencl(kernel_.setArg(index, ranges_[index]), "clSetKernelArg");
  }

  void set_local(unsigned index, std::uint64_t bytes) override {
    check_opencl(kernel_.setArg(index, cl::Local(bytes)), "clSetKernelArg");
  }

  void set_bytes(unsigned index, std::span<const std::byte> bytes) override {
    check_opencl(kernel_.setArg(index, bytes.size(), bytes.data()), "clSetKernelArg");
  }

  void launch(std::uint64_t groups, std::uint64_t group_size) override {
    check_opencl(
        queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, groups * group_size, group_size),
        "clEnqueueNDRangeKernel");
  }

 private:
  template <cl_kernel_work_group_info kWhat>
  [[nodiscard]] std::uint64_t query() const {
    return checked_opencl("clGetKernelWorkGroupInfo", [&](cl_int* status) {
      return kernel_.getWorkGroupInfo<kWhat>(queue_.getInfo<CL_QUEUE_DEVICE>(), status);
    });
  }

  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  std::map<unsigned, cl::Buffer> ranges_;  // a kernel does not keep its arguments alive
};

class OpenclProgram final : public Program {
 public:
  OpenclProgram(cl::CommandQueue queue, cl::Program program)
      : queue_(std::move(queue)), program_(std::move(program)) {}

  std::unique_ptr<Kernel> kernel(const std::string& name) override {
    return std::make_unique<OpenclKernel>(queue_,
                                          checked_opencl("clCreateKernel", [&](cl_int* status) {
                                            return cl::Kernel(program_, name.c_str(), status);
                                          }));
  }

 private:
  cl::CommandQueue queue_;
  cl::Program program_;
};

cl::Program build(const cl::CommandQueue& queue, const std::string& source,
                  const std::string& options) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  cl::Program program = checked_opencl("clCreateProgramWithSource", [&](cl_int* status) {
    return cl::Program(queue.getInfo<CL_QUEUE_CONTEXT>(), source, false, status);
  });
  const cl_int status = program.build({device}, options.c_str());
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    const std::string log(trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device)));
    throw BuildError(log.empty() ? "clBuildProgram failed and left no log" : log);
  }
  check_opencl(status, "clBuildProgram");
  return program;
}

}  // namespace

std::unique_ptr<Program> build_opencl_program(const cl::CommandQueue& queue,
                                              const std::string& source,
                                              const std::string& options) {
  return std::make_unique<OpenclProgram>(queue, build(queue, source, options));
}

PlainProgram build_plain_opencl_program(const cl::CommandQueue& queue, const std::string& source,
                                        const std::string& entry) {
  const cl::Program program = build(queue, source, "-cl-kernel-arg-info");
  const Signature signature = opencl_signature(queue, program, source, entry);
  return {std::make_unique<OpenclProgram>(queue, program), signature.entry, signature};
}

}  // namespace rb
