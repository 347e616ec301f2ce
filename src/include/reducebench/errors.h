#pragma once

#include <stdexcept>

namespace reducebench {

// The base of every error that the library reports. what() names the cause.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The request is malformed, and would fail on any device.
struct UsageError : Error {
  using Error::Error;
};

// The request is well formed, but this strategy cannot run it on this device.
struct Unsupported : Error {
  using Error::Error;
};

// A driver is missing or a call to it failed. The device may be unusable from here on.
struct DeviceError : Error {
  using Error::Error;
};

// An allocation did not fit. The device is still usable.
struct OutOfMemory : DeviceError {
  using DeviceError::DeviceError;
};

// A kernel did not compile. The message holds the compiler's log; the device is still usable.
struct BuildError : DeviceError {
  using DeviceError::DeviceError;
};

}  // namespace reducebench
