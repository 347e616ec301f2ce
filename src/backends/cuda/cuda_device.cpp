#include "backends/cuda/cuda_device.h"

#include <utility>

#include "backends/cuda/cuda_program.h"
#include "backends/cuda/nvrtc_compiler.h"
#include "backends/cuda/plain_compiler.h"
#include "backends/cuda/throttling.h"
#include "jit/launch_plan.h"

namespace rb {

CudaDevice::CudaDevice(CUdevice device, DeviceInfo info)
    : device_(device),
      info_(std::move(info)),
      architecture_(10 * cuda_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                    cuda_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)) {
  CUcontext context = nullptr;
  RB_CUDA(cuDevicePrimaryCtxRetain, &context, device);
  RB_CUDA(cuCtxSetCurrent, context);
  RB_CUDA(cuStreamCreate, &stream_, CU_STREAM_NON_BLOCKING);
  RB_CUDA(cuEventCreate, &before_, CU_EVENT_DEFAULT);
  RB_CUDA(cuEventCreate, &after_, CU_EVENT_DEFAULT);
}

CudaDevice::~CudaDevice() {
  gate_flag_.reset();
  programs_.clear();
  plain_programs_.clear();
  const CudaDriver& driver = cuda_driver();
  driver.cuEventDestroy(before_);
  driver.cuEventDestroy(after_);
  driver.cuStreamDestroy(stream_);
  driver.cuDevicePrimaryCtxRelease(device_);
}

std::unique_ptr<Buffer> CudaDevice::allocate(std::uint64_t bytes) {
  return std::make_unique<CudaBuffer>(stream_, bytes, CudaBuffer::Place::device);
}

std::optional<double> CudaDevice::time_on_device(const std::function<void()>& enqueue) {
  if (!gate_) {
    gate_ = compile(std::string(embedded_file("lib/gate.cu").text)).kernel("gate");
    gate_flag_ =
        std::make_unique<CudaBuffer>(stream_, sizeof(unsigned), CudaBuffer::Place::pinned_host);
    gate_->set_buffer(0, *gate_flag_);
  }
  volatile unsigned* const open = CudaBuffer::pointer<unsigned>(*gate_flag_);
  *open = 0;
  gate_->launch(1, 1);
  RB_CUDA(cuEventRecord, before_, stream_);
  enqueue();
  RB_CUDA(cuEventRecord, after_, stream_);
  *open = 1;
  finish();
  float milliseconds = 0;
  RB_CUDA(cuEventElapsedTime, &milliseconds, before_, after_);
  return milliseconds * 1e-3;
}

std::optional<std::string> CudaDevice::throttling() { return nvidia_throttling(info_.physical_id); }

Program& CudaDevice::compile(const std::string& source) {
  auto& program = programs_[source];
  if (!program) program = load_cuda_program(stream_, compile_cuda(source, architecture_));
  return *program;
}

std::unique_ptr<Outbox> CudaDevice::make_outbox(std::uint64_t bytes, bool written_once) {
  return make_cuda_outbox(stream_, bytes, written_once);
}

void CudaDevice::fill(Buffer& buffer, std::uint32_t word) {
  RB_CUDA(cuMemsetD32Async, CudaBuffer::address(buffer), word, buffer.size() / 4, stream_);
}

PlainProgram& CudaDevice::compile_plain(const std::string& source, const std::string& entry) {
  PlainProgram& plain = plain_programs_[{source, entry}];
  if (!plain.program) {
    const PlainCuda built = compile_plain_cuda(source, entry, architecture_);
    plain = {load_cuda_program(stream_, built.machine_code), built.symbol, built.signature};
  }
  return plain;
}

void CudaDevice::store(Buffer& buffer, std::uint64_t at, Value value) {
  const CUdeviceptr cell = CudaBuffer::address(buffer) + at;
  const std::size_t words = rb::info(value.type).bytes / 4;
  const auto low = static_cast<std::uint32_t>(value.bits);
  const auto high = static_cast<std::uint32_t>(value.bits >> 32);
  RB_CUDA(cuMemsetD32Async, cell, low, words, stream_);
  if (words == 2 && high != low) RB_CUDA(cuMemsetD32Async, cell + 4, high, 1, stream_);
}

void CudaDevice::finish() { RB_CUDA(cuStreamSynchronize, stream_); }

}  // namespace rb
