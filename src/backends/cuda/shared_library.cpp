#include "backends/cuda/shared_library.h"

#include <dlfcn.h>

#include "core/names.h"

namespace rb {

SharedLibrary::SharedLibrary(const std::string& file_name)
    : handle_(dlopen(file_name.c_str(), RTLD_LAZY)) {
  if (handle_ != nullptr) return;
  const std::string cause = dlerror();
  handle_ = dlopen((RB_CUDA_LIBRARY_DIR "/" + file_name).c_str(), RTLD_LAZY);
  if (handle_ == nullptr) throw DeviceError(cause);
}

void* SharedLibrary::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw DeviceError(dlerror());
  return address;
}

}  // namespace rb
