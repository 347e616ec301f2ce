#pragma once

#include <CL/opencl.hpp>

#include <string_view>

namespace rb {

// Throws DeviceError or OutOfMemory, naming the call and the code, unless `status` is success.
void check_opencl(cl_int status, std::string_view call);

// For the bindings' calls that report through their last argument.
template <class Call>
auto checked_opencl(std::string_view name, Call call) {
  cl_int status = CL_SUCCESS;
  auto result = call(&status);
  check_opencl(status, name);
  return result;
}

}  // namespace rb
