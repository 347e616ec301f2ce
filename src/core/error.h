#pragma once

#include <stdexcept>

namespace rb {

// The user asked for something that cannot be done. The message is one line that names the cause
// and the fix; the program exits with status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A driver or library call failed. The device may be unusable from here on.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// An allocation did not fit. The device is still usable.
struct OutOfMemory : DeviceError {
  using DeviceError::DeviceError;
};

// A kernel did not compile. The message holds the compiler's log; the device is still usable.
struct BuildError : DeviceError {
  using DeviceError::DeviceError;
};

}  // namespace rb
