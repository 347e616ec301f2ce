#pragma once

#include <memory>
#include <string>

#include "backends/opencl/api.h"
#include "jit/kernel_device.h"

namespace rb {

class OpenclDevice final : public KernelDevice {
 public:
  OpenclDevice(cl::CommandQueue queue, DeviceInfo info);

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] void* handle() const override { return queue_(); }
  Buffer allocate(std::uint64_t bytes) override;
  void write(const ArrayView& to, const void* from) override;
  void read(const ArrayView& from, void* to) override;
  void copy(const ArrayView& from, const ArrayView& to) override;
  void fill(const ArrayView& view, Value number) override;
  void finish() override;
  std::optional<double> time_on_device(const std::function<void()>& enqueue) override;

  [[nodiscard]] std::unique_ptr<Program> build(const std::string& source) override;
  void launch(const Kernel& kernel, std::uint64_t groups, std::uint64_t group_size,
              std::span<const KernelArgument> arguments) override;
  Buffer allocate_zeros(std::uint64_t bytes) override;
  Buffer allocate_pinned(std::uint64_t bytes) override;

  // For code that takes no offset: a view as a buffer of its own, ready for use on the device.
  Buffer own_buffer(const ArrayView& view);
  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }

 private:
  struct Clock {
    std::unique_ptr<Kernel> gate;
    Buffer gate_output;
    std::uint32_t gate_turns = 1 << 15;
    cl::Event start;
    cl::Event end;
    bool running = false;
  };

  Buffer create(cl_mem_flags flags, std::uint64_t bytes, void* host = nullptr);
  Buffer create_in_huge_pages(std::uint64_t bytes);
  void keep_order();
  void remind_simulator(const ArrayView& written);
  cl::Event mark();
  void stop_clock();

  DeviceInfo info_;
  cl::CommandQueue queue_;
  bool out_of_order_;
  Clock clock_;
};

int opencl_version(const cl::Device& device);  // 12 for 1.2

}  // namespace rb
