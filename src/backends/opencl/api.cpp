#include "backends/opencl/api.h"

#include <fmt/format.h>

#include <string>

#include "core/names.h"

namespace rb {
namespace {

std::string name_of_status(cl_int status) {
#define RB_NAME(code) \
  case code:          \
    return #code
  switch (status) {
    RB_NAME(CL_DEVICE_NOT_AVAILABLE);
    RB_NAME(CL_COMPILER_NOT_AVAILABLE);
    RB_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    RB_NAME(CL_OUT_OF_RESOURCES);
    RB_NAME(CL_OUT_OF_HOST_MEMORY);
    RB_NAME(CL_BUILD_PROGRAM_FAILURE);
    RB_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    RB_NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    RB_NAME(CL_INVALID_VALUE);
    RB_NAME(CL_INVALID_CONTEXT);
    RB_NAME(CL_INVALID_MEM_OBJECT);
    RB_NAME(CL_INVALID_COMMAND_QUEUE);
    RB_NAME(CL_INVALID_KERNEL_NAME);
    RB_NAME(CL_INVALID_ARG_SIZE);
    RB_NAME(CL_INVALID_KERNEL_ARGS);
    RB_NAME(CL_INVALID_WORK_GROUP_SIZE);
    RB_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    RB_NAME(CL_INVALID_BUFFER_SIZE);
    default:
      return fmt::format("OpenCL error {}", status);
  }
#undef RB_NAME
}

}  // namespace

void check_opencl(cl_int status, std::string_view call) {
  if (status == CL_SUCCESS) return;
  const std::string message = fmt::format("{} failed with {}", call, name_of_status(status));
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_INVALID_BUFFER_SIZE ||
      status == CL_OUT_OF_HOST_MEMORY) {
    throw OutOfMemory(message);
  }
  throw DeviceError(message);
}

}  // namespace rb
