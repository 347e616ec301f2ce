#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>

#include "core/device.h"

namespace rb {

struct Kernel {
  virtual ~Kernel() = default;

  std::uint64_t max_group_size = 0;  // its own limit, which can be below the device's
  std::uint64_t local_bytes = 0;
};

class Program {
 public:
  virtual ~Program() = default;

  // The program must outlive it.
  [[nodiscard]] virtual std::unique_ptr<Kernel> kernel(const std::string& name) const = 0;
};

// In CUDA this is the dynamic shared array, and takes the place of no parameter.
struct LocalMemory {
  std::uint64_t bytes;
};

using KernelArgument = std::variant<ArrayView, Value, LocalMemory>;

// A device that compiles source at run time, and runs its launches in order.
class KernelDevice : public Device {
 public:
  // Builds each text once for all the queues of a context. Throws BuildError with the log.
  const Program& compile(const std::string& source);
  // Whether each can run what the other compiled.
  [[nodiscard]] bool shares_programs_with(const KernelDevice& other) const {
    return programs_ == other.programs_;
  }

  [[nodiscard]] virtual std::unique_ptr<Program> build(const std::string& source) = 0;
  // Returns without waiting.
  virtual void launch(const Kernel& kernel, std::uint64_t groups, std::uint64_t group_size,
                      std::span<const KernelArgument> arguments) = 0;

  // These two leave the queue alone, which may be held up or being captured.
  virtual Buffer allocate_zeros(std::uint64_t bytes) = 0;
  // Host memory that the device copies to quickly. A CUDA kernel can also store to it.
  virtual Buffer allocate_pinned(std::uint64_t bytes) = 0;

 protected:
  // `context` and `device` are the driver's handles, which must stay valid while this lives.
  KernelDevice(const void* context, const void* device);

 private:
  struct Programs;
  std::shared_ptr<Programs> programs_;
};

}  // namespace rb
