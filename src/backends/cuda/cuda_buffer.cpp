#include "backends/cuda/cuda_buffer.h"

#include <optional>

namespace rb {
namespace {

// An answer that is stored straight into the host's memory needs no copy after it.
class CudaOutbox final : public Outbox {
 public:
  CudaOutbox(CUstream stream, std::uint64_t bytes, bool written_once)
      : stream_(stream), landing_(stream, bytes, CudaBuffer::Place::pinned_host) {
    if (!written_once) on_device_.emplace(stream, bytes, CudaBuffer::Place::device);
  }

  Buffer& buffer() override { return on_device_ ? *on_device_ : landing_; }

  std::span<const std::byte> fetch_part(std::uint64_t at, std::uint64_t count) override {
    const std::span bytes(CudaBuffer::pointer<std::byte>(landing_) + at, count);
    if (on_device_) {
      on_device_->read(at, bytes);
    } else {
      RB_CUDA(cuStreamSynchronize, stream_);
    }
    return bytes;
  }

 private:
  CUstream stream_;
  CudaBuffer landing_;
  std::optional<CudaBuffer> on_device_;
};

}  // namespace

CudaBuffer::CudaBuffer(CUstream stream, std::uint64_t bytes, Place place)
    : stream_(stream), bytes_(bytes), place_(place) {
  if (place == Place::device) {
    RB_CUDA(cuMemAlloc, &address_, bytes);
  } else {
    void* host = nullptr;
    RB_CUDA(cuMemHostAlloc, &host, bytes, CU_MEMHOSTALLOC_DEVICEMAP);
    address_ = reinterpret_cast<CUdeviceptr>(host);
  }
}

CudaBuffer::~CudaBuffer() {
  if (place_ == Place::device) {
    cuda_driver().cuMemFree(address_);
  } else {
    cuda_driver().cuMemFreeHost(pointer<void>(*this));
  }
}

void CudaBuffer::write(std::uint64_t at, std::span<const std::byte> bytes) {
  copy(address_ + at, reinterpret_cast<CUdeviceptr>(bytes.data()), bytes.size());
}

void CudaBuffer::read(std::uint64_t at, std::span<std::byte> bytes) {
  copy(reinterpret_cast<CUdeviceptr>(bytes.data()), address_ + at, bytes.size());
}

void CudaBuffer::copy_within(std::uint64_t from, std::uint64_t to, std::uint64_t count) {
  copy(address_ + to, address_ + from, count);
}

void CudaBuffer::copy(CUdeviceptr to, CUdeviceptr from, std::uint64_t count) {
  if (count == 0) return;
  RB_CUDA(cuMemcpyAsync, to, from, count, stream_);
  RB_CUDA(cuStreamSynchronize, stream_);
}

std::unique_ptr<Outbox> make_cuda_outbox(CUstream stream, std::uint64_t bytes, bool written_once) {
  return std::make_unique<CudaOutbox>(stream, bytes, written_once);
}

}  // namespace rb
