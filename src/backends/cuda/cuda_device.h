#pragma once

#include <map>
#include <memory>
#include <string>

#include "backends/cuda/cuda_buffer.h"
#include "backends/cuda/driver.h"
#include "jit/plain/device.h"

namespace rb {

// Makes the device's primary context current, which peer libraries then share through the runtime.
// A thread can therefore use one CudaDevice at a time.
class CudaDevice final : public KernelDevice, public PlainDevice {
 public:
  CudaDevice(CUdevice device, DeviceInfo info);
  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;
  ~CudaDevice() override;

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<Buffer> allocate(std::uint64_t bytes) override;
  std::optional<double> time_on_device(const std::function<void()>& enqueue) override;
  std::optional<std::string> throttling() override;

  Program& compile(const std::string& source) override;
  std::unique_ptr<Outbox> make_outbox(std::uint64_t bytes, bool written_once) override;
  void fill(Buffer& buffer, std::uint32_t word) override;
  void finish() override;

  PlainProgram& compile_plain(const std::string& source, const std::string& entry) override;
  void store(Buffer& buffer, std::uint64_t at, Value value) override;

  // For peer libraries.
  [[nodiscard]] CUstream stream() const { return stream_; }

 private:
  CUdevice device_;
  DeviceInfo info_;
  int architecture_;
  CUstream stream_ = nullptr;
  CUevent before_ = nullptr;
  CUevent after_ = nullptr;
  std::map<std::string, std::unique_ptr<Program>> programs_;
  std::map<std::pair<std::string, std::string>, PlainProgram> plain_programs_;
  std::unique_ptr<Kernel> gate_;
  std::unique_ptr<CudaBuffer> gate_flag_;
};

}  // namespace rb
