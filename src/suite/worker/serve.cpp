#include "suite/worker/serve.h"

#include <fcntl.h>

#include <algorithm>
#include <new>
#include <utility>

#include "core/error.h"
#include "jit/kernel_device.h"
#include "suite/lab/calibration.h"
#include "suite/lab/event_timer.h"
#include "suite/worker/channel.h"

namespace rb {
namespace {

class Server {
 public:
  Server(Heartbeat& heartbeat, KernelFiles kernels)
      : heartbeat_(heartbeat), catalogue_(std::move(kernels)) {}

  Reply answer(const Request& request) {
    heartbeat_.announce(Heartbeat::Phase::loading);
    try {
      return std::visit([this](const auto& asked) -> Reply { return this->handle(asked); },
                        request);
    } catch (const OutOfMemory& failure) {
      return blame(failure.what(), "memory");
    } catch (const std::bad_alloc&) {
      return blame("the host ran out of memory", "memory");
    } catch (const UsageError& failure) {
      return blame(failure.what(), "usage");
    } catch (const std::exception& failure) {
      return blame(failure.what(), "driver");
    }
  }

 private:
  Failure blame(const char* reason, const char* code) const {
    return {reason, code, heartbeat_.subject};
  }

  // One device is open at a time, so that its memory is free for the next.
  Lab& lab_for(const DeviceInfo& device) {
    if (lab_ && lab_->arena().device().info().id != device.id) lab_.reset();
    if (!lab_) lab_.emplace(open_device(device), heartbeat_);
    return *lab_;
  }

  static Survey handle(const SurveyRequest& request) {
    return survey_backend(request.backend, request.before);
  }

  Calibration handle(const CalibrationRequest& request) {
    return calibrate(lab_for(request.device).arena());
  }

  GroupReport handle(const GroupRequest& request) {
    return lab_for(request.device)
        .run(request.group, catalogue_, request.settings, request.calibration);
  }

  CheckOutcome handle(const DeviceCheckRequest& request) {
    Arena& arena = lab_for(request.device).arena();
    if (request.name == kEventTimerCheck) return check_event_timer(arena);
    heartbeat_.announce(Heartbeat::Phase::first_call);
    const auto checks = device_checks();
    return std::ranges::find(checks, request.name, &DeviceCheck::name)
        ->run(dynamic_cast<KernelDevice&>(arena.device()));
  }

  CheckOutcome handle(const StrategyCheckRequest& request) {
    const std::string& name = request.check.strategy;
    const Backend backend = request.device.backend;
    return run_strategy_check(request.check, *catalogue_.find(name, backend),
                              lab_for(request.device).arena(),
                              catalogue_.file_of(name, backend) != nullptr);
  }

  Heartbeat& heartbeat_;
  Catalogue catalogue_;
  std::optional<Lab> lab_;
};

}  // namespace

int serve() {
  // A compiler that a driver starts must not keep the socket open after this process has died.
  fcntl(kWorkerSocket, F_SETFD, FD_CLOEXEC);
  const auto kernels = receive_message(kWorkerSocket);
  if (!kernels) return 0;
  Server server(*map_heartbeat(kWorkerHeartbeat), decode_kernels(*kernels));
  while (const auto message = receive_message(kWorkerSocket)) {
    if (!send_message(kWorkerSocket, encode(server.answer(decode_request(*message))))) break;
  }
  return 0;
}

}  // namespace rb
