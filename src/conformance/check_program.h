#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/strategy.h"
#include "jit/kernel_device.h"

namespace rb {

// A vector's copy on the device.
template <class T>
class DeviceVector {
 public:
  DeviceVector(Device& device, const std::vector<T>& elements)
      : buffer_(device.allocate(elements.size() * sizeof(T))) {
    buffer_->write(0, std::as_bytes(std::span(elements)));
  }

  Buffer& buffer() { return *buffer_; }

  // Waits for the kernels that were launched.
  std::vector<T> read() {
    std::vector<T> elements(buffer_->size() / sizeof(T));
    buffer_->read(0, std::as_writable_bytes(std::span(elements)));
    return elements;
  }

 private:
  std::unique_ptr<Buffer> buffer_;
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
    const std::unique_ptr<Kernel> kernel = program_.kernel(name);
    unsigned index = 0;
    (bind(*kernel, index++, arguments), ...);
    kernel->launch(groups, group_size);
  }

 private:
  template <class T>
  static void bind(Kernel& kernel, unsigned index, DeviceVector<T>& vector) {
    kernel.set_buffer(index, vector.buffer());
  }
  static void bind(Kernel& kernel, unsigned index, std::uint32_t number) {
    kernel.set(index, number);
  }

  Program& program_;
};

}  // namespace rb
