// Preloaded into the program, this makes a sound OpenCL driver fail on demand:
//   FAULT        allocation, build, launch, lost, crash, hang, idle: a launch that does nothing,
//                nvidia: what NVIDIA's driver says of every kernel, amd: AMD's name as the
//                vendor, or pocl5: no kernel is said to have local memory
//   FAULT_IN     text in the source of the programs that it strikes
//   FAULT_AFTER  how many of their launches succeed first
//   FAULT_NOTE   a file that gets the id of a process that hangs
#include <CL/cl.h>
#include <dlfcn.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <utility>

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

bool next_allocation_fails = false;
bool device_is_lost = false;
int launches = 0;

std::string setting(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

bool is_struck(cl_program program) {
  std::size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &size);
  std::string source(size, '\0');
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source.data(), nullptr);
  return source.find(setting("FAULT_IN")) != std::string::npos;
}

bool is_struck(cl_kernel kernel) {
  cl_program program = nullptr;
  clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr);
  return is_struck(program) && ++launches > std::stoi(setting("FAULT_AFTER", "0"));
}

void crash() {
  std::signal(SIGSEGV, SIG_DFL);  // LLVM's handler returns, expecting the fault to strike again
  std::raise(SIGSEGV);
}

[[noreturn]] void hang() {
  std::ofstream(setting("FAULT_NOTE")) << getpid() << '\n';
  for (;;) pause();
}

}  // namespace

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, std::size_t size, void* value,
                       std::size_t* size_ret) {
  if (setting("FAULT") == "amd" && what == CL_DEVICE_VENDOR) {
    const std::string vendor = "Advanced Micro Devices, Inc.";
    if (size_ret != nullptr) *size_ret = vendor.size() + 1;
    if (value != nullptr) std::strncpy(static_cast<char*>(value), vendor.c_str(), size);
    return CL_SUCCESS;
  }
  const cl_int status = REAL(clGetDeviceInfo)(device, what, size, value, size_ret);
  if (setting("FAULT") != "nvidia" || value == nullptr) return status;
  if (what == CL_DEVICE_VENDOR) std::strncpy(static_cast<char*>(value), "NVIDIA", size - 1);
  if (what == CL_DEVICE_TYPE) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  return status;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info what, std::size_t size, void* value,
                                std::size_t* size_ret) {
  const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, what, size, value, size_ret);
  if (setting("FAULT") == "pocl5" && what == CL_KERNEL_LOCAL_MEM_SIZE && value != nullptr)
    *static_cast<cl_ulong*>(value) = 0;
  if (setting("FAULT") != "nvidia" || value == nullptr) return status;
  if (what == CL_KERNEL_WORK_GROUP_SIZE) *static_cast<std::size_t*>(value) = 256;
  if (what == CL_KERNEL_LOCAL_MEM_SIZE) ++*static_cast<cl_ulong*>(value);
  return status;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list,
                      const char* options, void (*pfn_notify)(cl_program, void*), void* user_data) {
  if (setting("FAULT") == "build" && is_struck(program)) return CL_BUILD_PROGRAM_FAILURE;
  return REAL(clBuildProgram)(program, num_devices, device_list, options, pfn_notify, user_data);
}

cl_kernel clCreateKernel(cl_program program, const char* kernel_name, cl_int* errcode_ret) {
  next_allocation_fails = setting("FAULT") == "allocation" && is_struck(program);
  return REAL(clCreateKernel)(program, kernel_name, errcode_ret);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host_ptr,
                      cl_int* errcode_ret) {
  if (!std::exchange(next_allocation_fails, false)) {
    return REAL(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
  }
  if (errcode_ret != nullptr) *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const std::size_t* offset, const std::size_t* global,
                              const std::size_t* local, cl_uint waits, const cl_event* wait_list,
                              cl_event* event) {
  if (device_is_lost) return CL_DEVICE_NOT_AVAILABLE;
  const std::string fault = is_struck(kernel) ? setting("FAULT") : "";
  if (fault == "launch") return CL_OUT_OF_RESOURCES;
  if (fault == "crash") crash();
  if (fault == "hang") hang();
  if (fault == "idle") return clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
  device_is_lost = fault == "lost";
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits,
                                      wait_list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, std::size_t at,
                           std::size_t size, void* into, cl_uint waits, const cl_event* wait_list,
                           cl_event* event) {
  if (device_is_lost) return CL_DEVICE_NOT_AVAILABLE;
  return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, at, size, into, waits, wait_list,
                                   event);
}
