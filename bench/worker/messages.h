#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "cases/convention.h"
#include "cases/function.h"
#include "cases/heartbeat.h"
#include "cases/kernel_file.h"
#include "cases/record.h"
#include "core/device.h"
#include "machine/missing_devices.h"

namespace rb {

struct Survey {
  std::vector<DeviceInfo> devices;
  std::vector<Finding> findings;  // why a device that one would expect is missing
};

// This loads drivers, so only the worker calls it. What is missing from OpenCL is judged with
// the devices of the back ends `before` it in view.
Survey survey_backend(Backend backend, const std::vector<DeviceInfo>& before);

// The first message that a worker gets, and the only one with no reply.
struct UserCode {
  KernelFiles kernels;
  PythonFunctions functions;
};

// What the main process asks of the worker, each with the type of its reply.

struct SurveyRequest {  // Survey
  Backend backend = Backend::host;
  std::vector<DeviceInfo> before;
};

struct CalibrationRequest {  // Calibration
  DeviceInfo device;
};

struct GroupRequest {  // GroupReport
  DeviceInfo device;
  CaseGroup group;
  Settings settings;
  Calibration calibration;
};

struct DeviceCheckRequest {  // CheckOutcome
  DeviceInfo device;
  std::string name;
};

struct StrategyCheckRequest {  // CheckOutcome
  DeviceInfo device;
  StrategyCheck check;
};

// The reply to anything that went wrong. The worker is not used again.
struct Failure {
  std::string reason;
  Reason code = Reason::none;
  int subject = Heartbeat::kNobody;
};

using Request = std::variant<SurveyRequest, CalibrationRequest, GroupRequest, DeviceCheckRequest,
                             StrategyCheckRequest, ConventionSearch>;
using Reply =
    std::variant<Failure, Survey, Calibration, GroupReport, CheckOutcome, ConventionFound>;

using Bytes = std::vector<std::uint8_t>;
// For Request, Reply and UserCode.
template <class Message>
Bytes encode(Message message);
template <class Message>
Message decode(const Bytes& bytes);

}  // namespace rb
