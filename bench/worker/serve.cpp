#include "worker/server.h"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <new>
#include <utility>

#include "api/internals.h"
#include "backends/cuda/cuda_backend.h"
#include "backends/host/host.h"
#include "backends/opencl/opencl.h"
#include "conformance/device_checks.h"
#include "core/names.h"
#include "core/text.h"
#include "jit/kernel_device.h"
#include "measure/ceiling.h"
#include "measure/convention_search.h"
#include "measure/harness.h"
#include "measure/probes.h"
#include "measure/verification.h"
#include "worker/channel.h"
#include "worker/messages.h"

namespace rb {
namespace {

class Server {
 public:
  Server(Heartbeat& heartbeat, UserCode code, const Interpreter* interpreter)
      : heartbeat_(heartbeat), code_(std::move(code)), interpreter_(interpreter) {}

  Reply answer(const Request& request) {
    heartbeat_.announce(Heartbeat::Phase::loading);
    try {
      return std::visit([this](const auto& asked) -> Reply { return this->handle(asked); },
                        request);
    } catch (const OutOfMemory& failure) {
      return blame(failure.what(), Reason::memory);
    } catch (const std::bad_alloc&) {
      return blame("the host ran out of memory", Reason::memory);
    } catch (const FunctionError& failure) {
      return blame(failure.what(), failure.code);
    } catch (const UsageError& failure) {
      return blame(failure.what(), Reason::usage);
    } catch (const std::exception& failure) {
      return blame(failure.what(), Reason::driver);
    }
  }

 private:
  Failure blame(const char* reason, Reason code) const {
    return {reason, code, heartbeat_.subject};
  }

  // Frameworks, and the kernels that are written for them, work on CUDA's default stream.
  [[nodiscard]] std::shared_ptr<Device> open(const DeviceInfo& device) const {
    if (interpreter_ != nullptr && device.backend == Backend::cuda)
      return adopt_cuda(nullptr, ordinal_of(device));
    return Internals::device_of(Queue::open(device.id));
  }

  // One device is open at a time, so that its memory is free for the next.
  Harness& harness_for(const DeviceInfo& device) {
    if (harness_ && harness_->buffer().device().info().id == device.id) return *harness_;
    catalogue_ = Catalogue(code_.kernels, code_.functions, interpreter_);
    harness_.reset();
    const auto opened = open(device);
    if (opened->info().name != device.name) throw DeviceError(device.id + " is no longer there");
    harness_.emplace(opened, heartbeat_);
    return *harness_;
  }

  static Survey handle(const SurveyRequest& request) {
    return survey_backend(request.backend, request.before);
  }

  Calibration handle(const CalibrationRequest& request) {
    return calibrate(harness_for(request.device).buffer());
  }

  GroupReport handle(const GroupRequest& request) {
    return harness_for(request.device)
        .run(request.group, catalogue_, request.settings, request.calibration);
  }

  CheckOutcome handle(const DeviceCheckRequest& request) {
    InputBuffer& buffer = harness_for(request.device).buffer();
    if (request.name == kEventTimerCheck) return check_event_timer(buffer);
    heartbeat_.announce(Heartbeat::Phase::first_call);
    const auto checks = device_checks();
    return std::ranges::find(checks, request.name, &DeviceCheck::name)
        ->run(dynamic_cast<KernelDevice&>(buffer.device()));
  }

  CheckOutcome handle(const StrategyCheckRequest& request) {
    const std::string& name = request.check.strategy;
    const Backend backend = request.device.backend;
    InputBuffer& buffer = harness_for(request.device).buffer();
    if (const auto& form = request.check.function)
      return run_strategy_check(request.check, *catalogue_.find(name, backend, *form), buffer,
                                true);
    return run_strategy_check(request.check, *catalogue_.find(name, backend), buffer,
                              catalogue_.file_of(name, backend) != nullptr);
  }

  ConventionFound handle(const ConventionSearch& search) {
    return find_convention(search, harness_for(search.device).buffer());
  }

  Heartbeat& heartbeat_;
  UserCode code_;
  const Interpreter* interpreter_;
  std::optional<Harness> harness_;
  Catalogue catalogue_;  // the open device's own
};

}  // namespace

Answerer new_server(Heartbeat& heartbeat, UserCode code, const Interpreter* interpreter) {
  return std::bind_front(&Server::answer,
                         std::make_shared<Server>(heartbeat, std::move(code), interpreter));
}

int serve(const Interpreter* interpreter) {
  // A compiler that a driver starts must not keep the socket open after this process has died.
  fcntl(kWorkerSocket, F_SETFD, FD_CLOEXEC);
  const auto code = receive_message(kWorkerSocket);
  if (!code) return 0;
  Server server(*map_heartbeat(kWorkerHeartbeat), decode<UserCode>(*code), interpreter);
  while (const auto message = receive_message(kWorkerSocket)) {
    if (!send_message(kWorkerSocket, encode(server.answer(decode<Request>(*message))))) break;
  }
  return 0;
}

Survey survey_backend(Backend backend, const std::vector<DeviceInfo>& before) {
  if (backend == Backend::host) return {{describe_host()}, {}};
  Survey survey;
  const auto explain = [&](const std::map<std::string, std::string>& unusable) {
    for (const auto& [id, why] : unusable) {
      survey.findings.push_back({id + " cannot be used", printable(why), true});
    }
  };
  if (backend == Backend::cuda) {
    const CudaSurvey cuda = survey_cuda();
    survey.devices = cuda.devices;
    explain(cuda.unusable);
    std::error_code ignored;
    if (!cuda.why_none.empty() && cuda.unusable.empty() &&
        std::filesystem::exists("/dev/nvidiactl", ignored)) {
      survey.findings = {{"NVIDIA's GPU is not available through CUDA", cuda.why_none, true}};
    }
    return survey;
  }
  const OpenclSurvey opencl = survey_opencl();
  std::vector<DeviceInfo> all = before;
  all.insert(all.end(), opencl.devices.begin(), opencl.devices.end());
  survey = {opencl.devices, explain_missing_devices(all, opencl.platforms_without_devices)};
  explain(opencl.unusable);
  return survey;
}

}  // namespace rb
