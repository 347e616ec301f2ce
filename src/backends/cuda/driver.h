#pragma once

#include <cuda.h>

#include <string>
#include <string_view>

#include "core/shared_library.h"

namespace rb {

struct CudaDriver {
  SharedLibrary library;
  RB_IMPORT(cuInit);
  RB_IMPORT(cuGetErrorName);
  RB_IMPORT(cuDriverGetVersion);
  RB_IMPORT(cuDeviceGetCount);
  RB_IMPORT(cuDeviceGetName);
  RB_IMPORT(cuDeviceGetUuid);
  RB_IMPORT(cuDeviceGetAttribute);
  RB_IMPORT(cuDeviceTotalMem);
  RB_IMPORT(cuDevicePrimaryCtxRetain);
  RB_IMPORT(cuDevicePrimaryCtxRelease);
  RB_IMPORT(cuCtxGetCurrent);
  RB_IMPORT(cuCtxSetCurrent);
  RB_IMPORT(cuCtxGetDevice);
  RB_IMPORT(cuThreadExchangeStreamCaptureMode);
  RB_IMPORT(cuStreamGetCtx);
  RB_IMPORT(cuStreamCreate);
  RB_IMPORT(cuStreamDestroy);
  RB_IMPORT(cuStreamSynchronize);
  RB_IMPORT(cuEventCreate);
  RB_IMPORT(cuEventDestroy);
  RB_IMPORT(cuEventRecord);
  // CUDA 13's header renames this to a version that drivers before 12.8 lack.
  decltype(&::cuEventElapsedTime) cuEventElapsedTime =
      library.symbol<decltype(::cuEventElapsedTime)>("cuEventElapsedTime");
  RB_IMPORT(cuMemAlloc);
  RB_IMPORT(cuMemFree);
  RB_IMPORT(cuMemHostAlloc);
  RB_IMPORT(cuMemFreeHost);
  RB_IMPORT(cuMemcpyAsync);
  RB_IMPORT(cuMemsetD32Async);
  RB_IMPORT(cuMemsetD2D32Async);
  RB_IMPORT(cuModuleLoadData);
  RB_IMPORT(cuModuleUnload);
  RB_IMPORT(cuModuleGetFunction);
  RB_IMPORT(cuFuncGetAttribute);
  RB_IMPORT(cuLaunchKernel);
};

// Where there is no driver, or too old a one, throws DeviceError with the cause and the fix.
const CudaDriver& cuda_driver();

struct CudaVersion {
  int major = 0;
  int minor = 0;

  bool operator<(CudaVersion other) const {
    return major != other.major ? major < other.major : minor < other.minor;
  }
  [[nodiscard]] std::string text() const;  // "12.4"
};

CudaVersion cuda_driver_version();

// Throws DeviceError or OutOfMemory, naming the call and the code, unless `status` is success.
void check_cuda(CUresult status, std::string_view call);

#define RB_CUDA(function, ...) check_cuda(cuda_driver().function(__VA_ARGS__), #function)

// Makes a context the thread's current one, and gives the caller its own back afterwards.
class ContextScope {
 public:
  explicit ContextScope(CUcontext context) : context_(context) {
    cuda_driver().cuCtxGetCurrent(&callers_);
    if (callers_ != context_) cuda_driver().cuCtxSetCurrent(context_);
  }
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() {
    if (callers_ != context_) cuda_driver().cuCtxSetCurrent(callers_);
  }

 private:
  CUcontext context_;
  CUcontext callers_ = nullptr;
};

int cuda_attribute(CUdevice device, CUdevice_attribute attribute);
int cuda_architecture(CUdevice device);  // 90 for compute capability 9.0

}  // namespace rb
