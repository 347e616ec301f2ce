#pragma once

#include <string>

#include "jit/plain/device.h"

namespace rb {

struct PlainCuda {
  std::string machine_code;
  std::string symbol;
  Signature signature;
};

// A user's kernel, which need not be extern "C". This needs NVRTC but no GPU, and throws as
// PlainDevice::compile_plain() does.
PlainCuda compile_plain_cuda(const std::string& source, const std::string& entry, int architecture);

}  // namespace rb
