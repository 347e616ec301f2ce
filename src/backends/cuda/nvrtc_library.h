#pragma once

#include <nvrtc.h>

#include <filesystem>

#include "backends/cuda/driver.h"
#include "core/shared_library.h"

namespace rb {

// One of the NVRTCs on this machine. These functions are the same in every major version.
struct Nvrtc {
  SharedLibrary library;
  RB_IMPORT(nvrtcVersion);
  RB_IMPORT(nvrtcGetNumSupportedArchs);
  RB_IMPORT(nvrtcGetSupportedArchs);
  RB_IMPORT(nvrtcGetErrorString);
  RB_IMPORT(nvrtcCreateProgram);
  RB_IMPORT(nvrtcDestroyProgram);
  RB_IMPORT(nvrtcAddNameExpression);
  RB_IMPORT(nvrtcCompileProgram);
  RB_IMPORT(nvrtcGetLoweredName);
  RB_IMPORT(nvrtcGetProgramLogSize);
  RB_IMPORT(nvrtcGetProgramLog);
  RB_IMPORT(nvrtcGetCUBINSize);
  RB_IMPORT(nvrtcGetCUBIN);
  RB_IMPORT(nvrtcGetPTXSize);
  RB_IMPORT(nvrtcGetPTX);

  // Throws DeviceError unless `status` is success.
  void check(nvrtcResult status) const;
  [[nodiscard]] CudaVersion version() const;
  // The newest architecture that it knows, up to this one; 0 if it knows only newer ones.
  [[nodiscard]] int target_for(int architecture) const;
  [[nodiscard]] std::filesystem::path folder() const;
};

// An NVRTC whose code the driver can run on a GPU of this architecture: if possible one that knows
// the architecture, and then one that the process has loaded already. Throws DeviceError with the
// cause and the fix.
Nvrtc nvrtc_for(int architecture);

}  // namespace rb
