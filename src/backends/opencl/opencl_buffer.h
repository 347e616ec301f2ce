#pragma once

#include <memory>

#include "backends/opencl/api.h"
#include "jit/kernel_device.h"

namespace rb {

class OpenclBuffer final : public Buffer {
 public:
  OpenclBuffer(cl::CommandQueue queue, cl::Buffer memory, std::uint64_t bytes);

  [[nodiscard]] std::uint64_t size() const override { return bytes_; }
  void write(std::uint64_t at, std::span<const std::byte> bytes) override;
  void read(std::uint64_t at, std::span<std::byte> bytes) override;
  void copy_within(std::uint64_t from, std::uint64_t to, std::uint64_t count) override;
  // Queues the filling of a range with copies of `pattern`.
  void fill(std::uint64_t at, std::uint64_t bytes, std::span<const std::byte> pattern);

  // `buffer` must belong to an OpenCL device.
  static cl::Buffer& native(Buffer& buffer) { return static_cast<OpenclBuffer&>(buffer).memory_; }

 private:
  void remind_simulator();

  cl::CommandQueue queue_;
  cl::Buffer memory_;
  std::uint64_t bytes_;
  bool simulated_;
};

// With `in_huge_pages`, the driver is handed our own memory: for a device that is the CPU.
std::unique_ptr<Buffer> make_opencl_buffer(const cl::CommandQueue& queue, std::uint64_t bytes,
                                           bool in_huge_pages);

std::unique_ptr<Outbox> make_opencl_outbox(const cl::CommandQueue& queue,
                                           std::unique_ptr<Buffer> buffer, bool pinned);

}  // namespace rb
