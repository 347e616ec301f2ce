#include "worker/runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/names.h"
#include "inputs/input_file.h"

namespace rb {
namespace {

void charge(Record& record, const Failure& failure) {
  record.outcome.params = record.spec.params();
  record.outcome.drop(status_after(failure.code), failure.reason, failure.code);
}

}  // namespace

Survey survey_devices(Worker& worker, const std::vector<Backend>& backends) {
  Survey all;
  for (const Backend backend : backends) {
    const Reply reply = worker.ask(SurveyRequest{backend, all.devices});
    if (const auto* failure = std::get_if<Failure>(&reply)) {
      all.findings.push_back(
          {fmt::format("listing the {} devices failed: {}", name_of(backend), failure->reason),
           "update or remove the driver at fault", true});
      continue;
    }
    const auto& [devices, findings] = std::get<Survey>(reply);
    all.devices.insert(all.devices.end(), devices.begin(), devices.end());
    all.findings.insert(all.findings.end(), findings.begin(), findings.end());
  }
  std::ranges::stable_sort(all.devices, {}, &DeviceInfo::backend);
  return all;
}

std::vector<Record> Runner::run(const DeviceInfo& device, const CaseGroup& group) {
  std::vector<Record> records;
  records.reserve(group.cases.size());
  std::vector<Record*> pending;
  for (const Case& spec : group.cases) {
    Record& record = records.emplace_back(Record{group.workload, spec, {}});
    if (spec.skip) {
      record.outcome.params = spec.params();
      record.outcome.drop(Status::skipped, spec.skip->reason, spec.skip->code);
    } else {
      pending.push_back(&record);
    }
  }
  run_together(device, std::move(pending));
  return records;
}

void Runner::run_together(const DeviceInfo& device, std::vector<Record*> pending) {
  bool may_recalibrate = true;
  while (!pending.empty()) {
    sent_ = {pending.front()->workload, {}};
    const auto files = sent_.workload.data.files;
    for (auto& file : sent_.workload.data.files) file = path_for_worker(file);
    if (auto& file = sent_.workload.segments.file; !file.empty()) file = path_for_worker(file);
    const Calibration calibration = calibration_of(device);
    for (const Record* record : pending) sent_.cases.push_back(record->spec);
    Reply reply = worker_.ask(GroupRequest{device, sent_, settings_, calibration});

    if (auto* report = std::get_if<GroupReport>(&reply)) {
      // A ceiling that was measured under a load which has since gone makes honest speeds look
      // false.
      if (calibration.disturbed && std::ranges::none_of(report->outcomes, &Outcome::disturbed) &&
          std::exchange(may_recalibrate, false)) {
        calibrations_.erase(device.id);
        continue;
      }
      for (std::size_t k = 0; k < pending.size(); ++k) {
        pending[k]->outcome = std::move(report->outcomes.at(k));
      }
      for (std::string& warning : report->warnings) {
        // The worker knows a pipe by the name of our copy.
        for (std::size_t k = 0; k < files.size(); ++k) {
          if (const auto& copy = sent_.workload.data.files[k]; warning.starts_with(copy + ": "))
            warning.replace(0, copy.size(), files[k]);
        }
        add_once(warnings_, warning);
      }
      return;
    }
    const Failure& failure = std::get<Failure>(reply);
    if (failure.code == Reason::usage) throw UsageError(failure.reason);
    if (failure.subject >= 0 && failure.subject < std::ssize(pending)) {
      charge(*pending[failure.subject], failure);
      pending.erase(pending.begin() + failure.subject);
    } else if (failure.code == Reason::crash && pending.size() > 1) {
      // A kernel that wrote out of bounds may bring the worker down later. Run each alone.
      for (Record* record : std::exchange(pending, {})) run_together(device, {record});
    } else {
      for (Record* record : std::exchange(pending, {})) charge(*record, failure);
    }
  }
}

Calibration Runner::calibration_of(const DeviceInfo& device) {
  if (!settings_.timed) return {};
  if (!calibrations_.contains(device.id)) {
    const Reply reply = worker_.ask(CalibrationRequest{device});
    const auto* failure = std::get_if<Failure>(&reply);
    calibrations_[device.id] = failure != nullptr ? Calibration{} : std::get<Calibration>(reply);
    if (failure != nullptr) {
      add_once(warnings_, fmt::format("the ceiling of {} could not be measured: {}", device.id,
                                      failure->reason));
    } else if (device.backend != Backend::host && !calibrations_[device.id].device_clock) {
      add_once(
          warnings_,
          device.id + " has an event timer that disagrees with the wall clock; it is not used");
    }
  }
  return calibrations_[device.id];
}

std::string Runner::running(int place) const {
  return place >= 0 && place < std::ssize(sent_.cases) ? sent_.cases[place].name : "";
}

}  // namespace rb
