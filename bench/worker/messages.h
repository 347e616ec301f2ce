#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "cases/heartbeat.h"
#include "cases/kernel_file.h"
#include "cases/record.h"
#include "worker/survey.h"

namespace rb {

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
                             StrategyCheckRequest>;
using Reply = std::variant<Failure, Survey, Calibration, GroupReport, CheckOutcome>;

using Bytes = std::vector<std::uint8_t>;
Bytes encode(const Request& request);
Bytes encode(const Reply& reply);
// The first message that a worker gets, and the only one with no reply.
Bytes encode(const KernelFiles& kernels);
KernelFiles decode_kernels(const Bytes& bytes);
Request decode_request(const Bytes& bytes);
Reply decode_reply(const Bytes& bytes);

}  // namespace rb
