#include "backends/cuda/cuda_program.h"

#include <algorithm>
#include <array>

#include "backends/cuda/cuda_buffer.h"

namespace rb {
namespace {

class CudaKernel final : public Kernel {
 public:
  CudaKernel(CUstream stream, CUfunction function) : stream_(stream), function_(function) {
    for (std::size_t k = 0; k < kMostArguments; ++k) pointers_[k] = values_[k].data();
  }

  [[nodiscard]] std::uint64_t max_group_size() const override {
    return query(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  }
  [[nodiscard]] std::uint64_t local_bytes() const override {
    return query(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  }

  void set_buffer(unsigned index, Buffer& buffer) override {
    set(index, CudaBuffer::address(buffer));
  }

  void set_range(unsigned index, Buffer& buffer, std::uint64_t at,
                 std::uint64_t /*bytes*/) override {
    set(index, CudaBuffer::address(buffer) + at);
  }

  void set_local(unsigned /*index*/, std::uint64_t bytes) override { shared_bytes_ = bytes; }

  void set_bytes(unsigned index, std::span<const std::byte> bytes) override {
    std::ranges::copy(bytes, values_.at(index).begin());
  }

  void launch(std::uint64_t groups, std::uint64_t group_size) override {
    RB_CUDA(cuLaunchKernel, function_, groups, 1, 1, group_size, 1, 1, shared_bytes_, stream_,
            pointers_.data(), nullptr);
  }

 private:
  static constexpr std::size_t kMostArguments = 32;

  [[nodiscard]] std::uint64_t query(CUfunction_attribute attribute) const {
    int value = 0;
    RB_CUDA(cuFuncGetAttribute, &value, attribute, function_);
    return value;
  }

  CUstream stream_;
  CUfunction function_;
  std::uint64_t shared_bytes_ = 0;
  std::array<std::array<std::byte, 16>, kMostArguments> values_{};
  std::array<void*, kMostArguments> pointers_{};
};

class CudaProgram final : public Program {
 public:
  CudaProgram(CUstream stream, const std::string& machine_code) : stream_(stream) {
    RB_CUDA(cuModuleLoadData, &module_, machine_code.data());
  }
  CudaProgram(const CudaProgram&) = delete;
  CudaProgram& operator=(const CudaProgram&) = delete;
  ~CudaProgram() override { cuda_driver().cuModuleUnload(module_); }

  std::unique_ptr<Kernel> kernel(const std::string& name) override {
    CUfunction function = nullptr;
    RB_CUDA(cuModuleGetFunction, &function, module_, name.c_str());
    return std::make_unique<CudaKernel>(stream_, function);
  }

 private:
  CUstream stream_;
  CUmodule module_ = nullptr;
};

}  // namespace

std::unique_ptr<Program> load_cuda_program(CUstream stream, const std::string& machine_code) {
  return std::make_unique<CudaProgram>(stream, machine_code);
}

}  // namespace rb
