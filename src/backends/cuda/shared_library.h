#pragma once

#include <string>

namespace rb {

// One of NVIDIA's libraries, loaded on first use so that the program starts where they are absent.
// It stays loaded. Failures are thrown as DeviceError.
class SharedLibrary {
 public:
  // Looks where the system does, then in the toolkit that the program was built with.
  explicit SharedLibrary(const std::string& file_name);

  [[nodiscard]] void* symbol(const char* name) const;

 private:
  void* handle_;
};

#define RB_STRING(name) #name

// A member that points to `function` in the SharedLibrary member `library`. NVIDIA's headers rename
// many functions to their current versions with macros, and this follows them.
#define RB_IMPORT(function)                     \
  decltype(&::function) function = /* NOLINT */ \
      reinterpret_cast<decltype(&::function)>(library.symbol(RB_STRING(function)))

}  // namespace rb
