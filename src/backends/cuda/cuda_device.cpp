#include "backends/cuda/cuda_device.h"

#include <array>
#include <bit>
#include <utility>

#include "backends/cuda/nvrtc_compiler.h"
#include "jit/launch_plan.h"

namespace rb {
namespace {

CUdeviceptr device_pointer(const void* address) { return reinterpret_cast<CUdeviceptr>(address); }

// Owns `handle`, and keeps its context alive until it has been released.
template <class Handle, class Release>
std::shared_ptr<Handle> owned(const CudaContext& context, Handle* handle, Release release) {
  return {handle, [context, release](Handle* done) {
            const ContextScope scope(context.get());
            release(done);
          }};
}

// While it lives, this thread may allocate and wait without spoiling the capture of a graph.
class BesideCapture {
 public:
  BesideCapture() { cuda_driver().cuThreadExchangeStreamCaptureMode(&mode_); }
  BesideCapture(const BesideCapture&) = delete;
  BesideCapture& operator=(const BesideCapture&) = delete;
  ~BesideCapture() { cuda_driver().cuThreadExchangeStreamCaptureMode(&mode_); }

 private:
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

struct CudaKernel final : Kernel {
  CUfunction function = nullptr;
};

class CudaProgram final : public Program {
 public:
  CudaProgram(const CudaContext& context, const std::string& machine_code)
      : context_(context.get()) {
    const ContextScope scope(context_);
    const BesideCapture relaxed;
    CUmodule module = nullptr;
    RB_CUDA(cuModuleLoadData, &module, machine_code.data());
    module_ = owned(context, module, cuda_driver().cuModuleUnload);
  }

  [[nodiscard]] std::unique_ptr<Kernel> kernel(const std::string& name) const override {
    const ContextScope scope(context_);
    auto kernel = std::make_unique<CudaKernel>();
    RB_CUDA(cuModuleGetFunction, &kernel->function, module_.get(), name.c_str());
    const auto query = [&](CUfunction_attribute attribute) {
      int value = 0;
      RB_CUDA(cuFuncGetAttribute, &value, attribute, kernel->function);
      return value;
    };
    kernel->max_group_size = query(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    kernel->local_bytes = query(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    return kernel;
  }

 private:
  CUcontext context_;
  std::shared_ptr<CUmod_st> module_;
};

}  // namespace

CudaStream new_cuda_stream(const CudaContext& context) {
  const ContextScope scope(context.get());
  CUstream stream = nullptr;
  RB_CUDA(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  return owned(context, stream, cuda_driver().cuStreamDestroy);
}

CudaDevice::CudaDevice(CUdevice device, DeviceInfo info, CudaContext context, CudaStream stream)
    : KernelDevice(context.get(), nullptr),
      info_(std::move(info)),
      architecture_(cuda_architecture(device)),
      context_(std::move(context)),
      stream_(std::move(stream)) {}

CUstream CudaDevice::stream() const {
  // That handle means another stream in each thread, and their kernels would share our state.
  if (stream_.get() == CU_STREAM_PER_THREAD && std::this_thread::get_id() != adopter_) {
    throw UsageError("each thread must adopt cudaStreamPerThread for itself");
  }
  return stream_.get();
}

Buffer CudaDevice::allocate(std::uint64_t bytes) {
  const ContextScope scope(context());
  const BesideCapture relaxed;
  CUdeviceptr address = 0;
  RB_CUDA(cuMemAlloc, &address, bytes);
  const auto release = [](void* memory) { cuda_driver().cuMemFree(device_pointer(memory)); };
  return {Backend::cuda, owned(context_, std::bit_cast<void*>(address), release), bytes};
}

Buffer CudaDevice::allocate_zeros(std::uint64_t bytes) {
  const ContextScope scope(context());
  const BesideCapture relaxed;
  Buffer buffer = allocate(ceil_div(bytes, 4) * 4);
  const CudaStream aside = new_cuda_stream(context_);
  RB_CUDA(cuMemsetD32Async, device_pointer(buffer.memory), 0, buffer.bytes / 4, aside.get());
  RB_CUDA(cuStreamSynchronize, aside.get());
  return buffer;
}

Buffer CudaDevice::allocate_pinned(std::uint64_t bytes) {
  const ContextScope scope(context());
  const BesideCapture relaxed;
  void* memory = nullptr;
  RB_CUDA(cuMemHostAlloc, &memory, bytes, CU_MEMHOSTALLOC_DEVICEMAP);
  return {Backend::cuda, owned(context_, memory, cuda_driver().cuMemFreeHost), bytes};
}

void CudaDevice::write(const ArrayView& to, const void* from) {
  transfer(from, address_of(to), to.bytes);
}

void CudaDevice::read(const ArrayView& from, void* to) {
  stop_clock();
  transfer(address_of(from), to, from.bytes);
}

void CudaDevice::copy(const ArrayView& from, const ArrayView& to) {
  transfer(address_of(from), address_of(to), from.bytes);
}

void CudaDevice::transfer(const void* from, void* to, std::uint64_t bytes) {
  if (bytes == 0) return;
  const ContextScope scope(context());
  RB_CUDA(cuMemcpyAsync, device_pointer(to), device_pointer(from), bytes, stream());
  finish();
}

void CudaDevice::fill(const ArrayView& view, Value number) {
  const ContextScope scope(context());
  const CUdeviceptr first = device_pointer(address_of(view));
  const auto low = static_cast<std::uint32_t>(number.bits);
  const auto high = static_cast<std::uint32_t>(number.bits >> 32);
  RB_CUDA(cuMemsetD32Async, first, low, view.bytes / 4, stream());
  if (rb::info(number.type).bytes == 4 || high == low) return;
  // The high halves are one column of a matrix that is two words wide.
  RB_CUDA(cuMemsetD2D32Async, first + 4, 8, high, 1, view.bytes / 8, stream());
}

void CudaDevice::finish() {
  const ContextScope scope(context());
  RB_CUDA(cuStreamSynchronize, stream());
}

std::unique_ptr<Program> CudaDevice::build(const std::string& source) {
  return load(compile_cuda(source, architecture_));
}

std::unique_ptr<Program> CudaDevice::load(const std::string& machine_code) const {
  return std::make_unique<CudaProgram>(context_, machine_code);
}

void CudaDevice::launch(const Kernel& kernel, std::uint64_t groups, std::uint64_t group_size,
                        std::span<const KernelArgument> arguments) {
  constexpr std::size_t kMostArguments = 32;
  std::array<std::uint64_t, kMostArguments> values;
  std::array<void*, kMostArguments> pointers;
  std::size_t count = 0;
  std::uint64_t shared_bytes = 0;
  for (const KernelArgument& argument : arguments) {
    if (const auto* local = std::get_if<LocalMemory>(&argument)) {
      shared_bytes = local->bytes;
      continue;
    }
    const auto* view = std::get_if<ArrayView>(&argument);
    values.at(count) =
        view != nullptr ? device_pointer(address_of(*view)) : std::get<Value>(argument).bits;
    pointers[count] = &values[count];
    ++count;
  }
  const ContextScope scope(context());
  RB_CUDA(cuLaunchKernel, static_cast<const CudaKernel&>(kernel).function, groups, 1, 1, group_size,
          1, 1, shared_bytes, stream(), pointers.data(), nullptr);
}

std::optional<double> CudaDevice::time_on_device(const std::function<void()>& enqueue) {
  const ContextScope scope(context());
  if (!clock_.gate) {
    const auto new_event = [this] {
      CUevent event = nullptr;
      RB_CUDA(cuEventCreate, &event, CU_EVENT_DEFAULT);
      return owned(context_, event, cuda_driver().cuEventDestroy);
    };
    clock_ = {compile(embedded_file("timing/gate.cu").text).kernel("gate"),
              allocate_pinned(sizeof(unsigned)), new_event(), new_event()};
  }
  *static_cast<volatile unsigned*>(clock_.open.memory) = 0;
  launch(*clock_.gate, 1, 1, std::array<KernelArgument, 1>{clock_.open});
  RB_CUDA(cuEventRecord, clock_.start.get(), stream());
  clock_.running = true;
  enqueue();
  stop_clock();
  finish();
  float milliseconds = 0;
  RB_CUDA(cuEventElapsedTime, &milliseconds, clock_.start.get(), clock_.end.get());
  return milliseconds * 1e-3;
}

void CudaDevice::stop_clock() {
  if (!clock_.running) return;
  clock_.running = false;
  RB_CUDA(cuEventRecord, clock_.end.get(), stream());
  *static_cast<volatile unsigned*>(clock_.open.memory) = 1;
}

}  // namespace rb
