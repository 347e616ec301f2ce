#pragma once

#include <string>

#include "user_code/signature.h"

namespace rb {

struct UserCuda {
  std::string machine_code;
  std::string symbol;
  Signature signature;
};

// A user's kernel, which need not be extern "C". This needs NVRTC but no GPU, and throws as
// build_user_cuda() does.
UserCuda compile_user_cuda(const std::string& source, const std::string& entry, int architecture);

}  // namespace rb
