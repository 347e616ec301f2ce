#pragma once

#include <span>
#include <string>

#include "backends/opencl/api.h"
#include "jit/kernel_device.h"

namespace rb {

class OpenclProgram final : public Program {
 public:
  // Compiles for the queue's device. Throws BuildError with the compiler's log.
  OpenclProgram(const cl::CommandQueue& queue, const std::string& source,
                const std::string& options);

  [[nodiscard]] std::unique_ptr<Kernel> kernel(const std::string& name) const override;
  [[nodiscard]] const cl::Program& handle() const { return program_; }

 private:
  cl::Device device_;
  cl::Program program_;
};

void launch_opencl(const cl::CommandQueue& queue, const Kernel& kernel, std::uint64_t groups,
                   std::uint64_t group_size, std::span<const KernelArgument> arguments);

inline cl_mem memory_of(const ArrayView& view) { return static_cast<cl_mem>(view.memory); }

// A view as a buffer of its own. It must start at a multiple of kArrayAlignment.
Buffer sub_buffer(const ArrayView& view);

}  // namespace rb
