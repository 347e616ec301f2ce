// Stands in for NVRTC MAJOR.2. Its "code" names its version and the target that it was given.
#include <dlfcn.h>

#include <algorithm>
#include <string>
#include <vector>

#define SUCCEEDS(function) \
  int function() { return 0; }

namespace {

const std::vector<int> kArchitectures = MAJOR == 13
                                            ? std::vector{75, 80, 90, 100, 120}
                                            : std::vector{70, 75, 80, MAJOR == 12 ? 90 : 86};
std::string target;

int tell_size(const std::string& text, std::size_t* size) {
  *size = text.size() + 1;
  return 0;
}

int tell(const std::string& text, char* into) {
  text.copy(into, text.size());
  return 0;
}

std::string code(const char* kind) { return kind + (" by " + std::to_string(MAJOR)) + target; }

}  // namespace

extern "C" {

int nvrtcVersion(int* major, int* minor) {
  *major = MAJOR;
  *minor = 2;
  return 0;
}

int nvrtcGetNumSupportedArchs(int* count) {
  *count = static_cast<int>(kArchitectures.size());
  return 0;
}

int nvrtcGetSupportedArchs(int* architectures) {
  std::copy(kArchitectures.begin(), kArchitectures.end(), architectures);
  return 0;
}

// As the real one does, it looks for its builtins by name.
int nvrtcCompileProgram(void* /*program*/, int /*count*/, const char* const* options) {
  const std::string option = options[0];
  target = " for " + option.substr(option.find('=') + 1);
  const std::string builtins = "libnvrtc-builtins.so." + std::to_string(MAJOR) + ".2";
  return dlopen(builtins.c_str(), RTLD_LAZY) == nullptr ? 7 : 0;
}

int nvrtcGetCUBINSize(void* /*program*/, std::size_t* size) {
  return tell_size(code("cubin"), size);
}
int nvrtcGetCUBIN(void* /*program*/, char* into) { return tell(code("cubin"), into); }
int nvrtcGetPTXSize(void* /*program*/, std::size_t* size) { return tell_size(code("PTX"), size); }
int nvrtcGetPTX(void* /*program*/, char* into) { return tell(code("PTX"), into); }

SUCCEEDS(nvrtcGetErrorString)
SUCCEEDS(nvrtcCreateProgram)
SUCCEEDS(nvrtcDestroyProgram)
SUCCEEDS(nvrtcAddNameExpression)
SUCCEEDS(nvrtcGetLoweredName)
SUCCEEDS(nvrtcGetProgramLogSize)
SUCCEEDS(nvrtcGetProgramLog)
}
