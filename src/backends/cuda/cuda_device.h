#pragma once

#include <memory>
#include <thread>

#include "backends/cuda/cuda_backend.h"
#include "backends/cuda/driver.h"
#include "jit/kernel_device.h"

namespace rb {

using CudaContext = std::shared_ptr<CUctx_st>;
using CudaStream = std::shared_ptr<CUstream_st>;

// Its work does not wait for that of the default stream.
CudaStream new_cuda_stream(const CudaContext& context);

class CudaDevice final : public KernelDevice {
 public:
  CudaDevice(CUdevice device, DeviceInfo info, CudaContext context, CudaStream stream);

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] void* handle() const override { return stream(); }
  Buffer allocate(std::uint64_t bytes) override;
  void write(const ArrayView& to, const void* from) override;
  void read(const ArrayView& from, void* to) override;
  void copy(const ArrayView& from, const ArrayView& to) override;
  void fill(const ArrayView& view, Value number) override;
  void finish() override;
  std::optional<double> time_on_device(const std::function<void()>& enqueue) override;
  std::optional<std::string> throttling() override { return nvidia_throttling(info_.physical_id); }

  [[nodiscard]] std::unique_ptr<Program> build(const std::string& source) override;
  void launch(const Kernel& kernel, std::uint64_t groups, std::uint64_t group_size,
              std::span<const KernelArgument> arguments) override;
  Buffer allocate_zeros(std::uint64_t bytes) override;
  Buffer allocate_pinned(std::uint64_t bytes) override;

  [[nodiscard]] std::unique_ptr<Program> load(const std::string& machine_code) const;
  [[nodiscard]] int architecture() const { return architecture_; }  // 90 for 9.0
  [[nodiscard]] CUcontext context() const { return context_.get(); }
  [[nodiscard]] CUstream stream() const;
  // NVIDIA's libraries work in the thread's current context. This makes it ours from now on.
  void make_current() const { RB_CUDA(cuCtxSetCurrent, context()); }

 private:
  struct Clock {
    std::unique_ptr<Kernel> gate;
    Buffer open;  // the flag that the gate waits for
    std::shared_ptr<CUevent_st> start;
    std::shared_ptr<CUevent_st> end;
    bool running = false;
  };

  void transfer(const void* from, void* to, std::uint64_t bytes);
  void stop_clock();

  DeviceInfo info_;
  int architecture_;
  CudaContext context_;
  CudaStream stream_;
  std::thread::id adopter_ = std::this_thread::get_id();
  Clock clock_;
};

}  // namespace rb
