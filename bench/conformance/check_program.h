#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "jit/kernel_device.h"
#include "jit/launch_plan.h"
#include "oracle/verdict.h"

namespace rb {

// A vector's copy on the device.
template <class T>
class DeviceVector {
 public:
  DeviceVector(Device& device, const std::vector<T>& elements)
      : device_(device), buffer_(device.allocate(elements.size() * sizeof(T))) {
    device.write(buffer_, elements.data());
  }

  [[nodiscard]] const ArrayView& view() const { return buffer_; }

  // Waits for the kernels that were launched.
  std::vector<T> read() {
    std::vector<T> elements(buffer_.bytes / sizeof(T));
    device_.read(buffer_, elements.data());
    return elements;
  }

 private:
  Device& device_;
  Buffer buffer_;
};

// Several warps where the device allows; always a power of two.
inline std::uint32_t check_group_size(const DeviceInfo& device) {
  return std::bit_floor(std::min<std::uint64_t>(device.limits.max_group_size, 128));
}

// One of kernels/checks/, compiled with GROUP_SIZE and `constants` defined.
class CheckProgram {
 public:
  CheckProgram(KernelDevice& device, const std::string& file, Type type, Params constants)
      : device_(device) {
    constants["GROUP_SIZE"] = std::to_string(check_group_size(device.info()));
    const LaunchPlan plan = plan_launch(embedded_file("checks/" + file), {.type = type},
                                        device.info(), constants, {.define_other_params = true});
    program_ = &device.compile(plan.source);
  }

  // The arguments are DeviceVectors and 32-bit numbers.
  template <class... Arguments>
  void launch(const std::string& name, std::uint64_t groups, std::uint64_t group_size,
              Arguments&&... arguments) {
    device_.launch(*program_->kernel(name), groups, group_size, std::array{argument(arguments)...});
  }

 private:
  template <class T>
  static KernelArgument argument(const DeviceVector<T>& vector) {
    return vector.view();
  }
  static KernelArgument argument(std::uint32_t number) { return Value{Type::u32, number}; }

  KernelDevice& device_;
  const Program* program_;
};

}  // namespace rb
