#pragma once

#include <dlfcn.h>

#include <string>

#include "core/names.h"

namespace rb {

// A library that is loaded on first use, so that the program starts where it is absent. It stays
// loaded. Failures are thrown as DeviceError.
class SharedLibrary {
 public:
  // Looks where the system does, and then in `folder` if there is one.
  explicit SharedLibrary(const std::string& file_name, const std::string& folder = "")
      : handle_(dlopen(file_name.c_str(), RTLD_LAZY)) {
    if (handle_ != nullptr) return;
    const std::string cause = dlerror();
    if (!folder.empty()) handle_ = dlopen((folder + "/" + file_name).c_str(), RTLD_LAZY);
    if (handle_ == nullptr) throw DeviceError(cause);
  }

  template <class Function = void>
  [[nodiscard]] Function* symbol(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw DeviceError(dlerror());
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
};

#define RB_STRING(name) #name
// A member that points to `function` in the SharedLibrary member `library`. NVIDIA's headers rename
// many functions to their current versions with macros, and this follows them.
#define RB_IMPORT(function)                     \
  decltype(&::function) function = /* NOLINT */ \
      library.symbol<decltype(::function)>(RB_STRING(function))

}  // namespace rb
