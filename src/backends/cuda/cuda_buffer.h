#pragma once

#include <memory>

#include "backends/cuda/driver.h"
#include "jit/kernel_device.h"

namespace rb {

class CudaBuffer final : public Buffer {
 public:
  // Kernels reach pinned host memory at the address at which the host does.
  enum class Place { device, pinned_host };

  CudaBuffer(CUstream stream, std::uint64_t bytes, Place place);
  CudaBuffer(const CudaBuffer&) = delete;
  CudaBuffer& operator=(const CudaBuffer&) = delete;
  ~CudaBuffer() override;

  [[nodiscard]] std::uint64_t size() const override { return bytes_; }
  void write(std::uint64_t at, std::span<const std::byte> bytes) override;
  void read(std::uint64_t at, std::span<std::byte> bytes) override;
  void copy_within(std::uint64_t from, std::uint64_t to, std::uint64_t count) override;

  // `buffer` must belong to a CUDA device.
  static CUdeviceptr address(Buffer& buffer) { return static_cast<CudaBuffer&>(buffer).address_; }
  template <class T>
  static T* pointer(Buffer& buffer) {
    return reinterpret_cast<T*>(address(buffer));  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  void copy(CUdeviceptr to, CUdeviceptr from, std::uint64_t count);

  CUstream stream_;
  std::uint64_t bytes_;
  Place place_;
  CUdeviceptr address_ = 0;
};

std::unique_ptr<Outbox> make_cuda_outbox(CUstream stream, std::uint64_t bytes, bool written_once);

}  // namespace rb
