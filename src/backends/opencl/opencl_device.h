#pragma once

#include <map>
#include <memory>
#include <string>

#include "backends/opencl/api.h"
#include "jit/plain/device.h"

namespace rb {

class OpenclDevice final : public KernelDevice, public PlainDevice {
 public:
  OpenclDevice(const cl::Device& device, DeviceInfo info);

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<Buffer> allocate(std::uint64_t bytes) override;
  std::optional<double> time_on_device(const std::function<void()>& enqueue) override;

  Program& compile(const std::string& source) override;
  std::unique_ptr<Outbox> make_outbox(std::uint64_t bytes, bool written_once) override;
  void fill(Buffer& buffer, std::uint32_t word) override;
  void finish() override;

  PlainProgram& compile_plain(const std::string& source, const std::string& entry) override;
  void store(Buffer& buffer, std::uint64_t at, Value value) override;

  // For peer libraries.
  cl::CommandQueue& queue() { return queue_; }

 private:
  cl::Event mark();

  DeviceInfo info_;
  cl::Context context_;
  cl::CommandQueue queue_;
  std::string options_;
  std::map<std::string, std::unique_ptr<Program>> programs_;
  std::map<std::pair<std::string, std::string>, PlainProgram> plain_programs_;
  std::unique_ptr<Kernel> gate_;
  std::unique_ptr<Buffer> gate_output_;
  std::uint32_t gate_turns_;
};

int opencl_major_version(const cl::Device& device);

}  // namespace rb
