#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/strategy.h"
#include "jit/kernel_device.h"
#include "oracle/poison.h"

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
std::uint32_t check_group_size(const DeviceInfo& device);

// One of kernels/checks/, compiled with GROUP_SIZE and `constants` defined.
class CheckProgram {
 public:
  CheckProgram(KernelDevice& device, const std::string& file, Type type, Params constants);

  // The arguments are DeviceVectors and 32-bit numbers.
  template <class... Arguments>
  void launch(const std::string& name, std::uint64_t groups, std::uint64_t group_size,
              Arguments&&... arguments) {
    device_.launch(*program_.kernel(name), groups, group_size, std::array{argument(arguments)...});
  }

 private:
  template <class T>
  static KernelArgument argument(const DeviceVector<T>& vector) {
    return vector.view();
  }
  static KernelArgument argument(std::uint32_t number) { return Value{Type::u32, number}; }

  KernelDevice& device_;
  const Program& program_;
};

}  // namespace rb
