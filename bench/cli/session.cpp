#include "cli/session.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "cli/console/output.h"
#include "core/names.h"
#include "results/result_file.h"
#include "worker/interruption.h"
#include "worker/runner.h"

namespace rb {
namespace {

// The results of a long run are worth more than the place that they were meant for.
void save_or_rescue(const ResultFile& file, const ResultDocument& document) {
  try {
    file.save(document);
  } catch (const std::system_error& fault) {
    std::string rescued = "free some space and run again";
    try {
      const ResultFile spare(std::filesystem::temp_directory_path() /
                             fmt::format("reducebench-{}.json", getpid()));
      spare.save(document);
      rescued = "the results are in " + spare.path();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first fault says it all
    }
    throw UsageError(fmt::format("{}; {}", fault.what(), rescued));
  }
}

// A caller's process is spared the drivers that its function cannot use.
Survey survey_for(const Options& options, Worker& worker) {
  if (options.caller == nullptr) return survey_devices(worker);
  if (options.selection.devices == Words{"host"}) return survey_devices(worker, {Backend::host});
  return survey_devices(worker, {Backend::host, Backend::cuda});
}

std::vector<DeviceInfo> select_devices(const Options& options, const Survey& survey) {
  // The race detector's simulator stands in for every OpenCL device.
  const Words given = options.checks.races ? Words{"opencl"} : options.selection.devices;
  std::vector<DeviceInfo> devices = pick_devices(given, survey.devices);
  // PyTorch and JAX run on either, but a function that was written for a GPU may not.
  if (given.empty() && !options.functions.empty() && options.kernels.empty() &&
      options.like.empty()) {
    const bool has_gpu = std::ranges::count(devices, Backend::cuda, &DeviceInfo::backend) > 0;
    return pick_devices({has_gpu ? "cuda:0" : "host"}, devices);
  }
  for (const KernelFile& file : options.kernels) {
    if (std::ranges::any_of(devices, [&](const auto& one) { return file.runs_on(one.backend); }))
      continue;
    throw UsageError(fmt::format(
        "--kernel {} runs on {} devices, and none is selected: {}", file.path,
        name_of(file.language),
        options.checks.races ? "Oclgrind takes only OpenCL; export it and use compute-sanitizer"
                             : "see `reducebench devices`"));
  }
  if (given.empty() && !options.kernels.empty() && options.like.empty()) {
    std::erase_if(devices, [&](const DeviceInfo& device) {
      return std::ranges::none_of(options.kernels,
                                  [&](const auto& file) { return file.runs_on(device.backend); });
    });
  }
  return devices;
}

}  // namespace

Session::Session(const Options& options)
    : catalogue(options.kernels, options.functions),
      race_detector(options.checks.races ? std::make_optional<RaceDetector>() : std::nullopt),
      worker({options.settings.timeout,
              race_detector ? race_detector->wrapper() : Words(),
              {options.kernels, options.functions},
              options.caller != nullptr ? &options.caller->interpreter : nullptr}),
      rank(options.caller != nullptr ? std::nullopt : launcher_rank()),
      inputs{options.like, options.known_failures, options.tuning},
      options_(options) {
  for (const KernelFile& file : options.kernels) inputs.insert(file.path);
  for (const PythonFunction& function : options.functions) inputs.insert(function.path);
  const Survey survey = survey_for(options, worker);
  selected = select_devices(options, survey);
  devices = rank ? share_of(*rank, selected) : selected;
  for (const Finding& finding : survey.findings) {
    if (finding.hides_gpu && !race_detector)
      warnings.push_back(fmt::format("{}: {}", finding.cause, finding.fix));
  }
}

void Session::prepare_worker_for(const Words& strategies) {
  const auto needs_python = [&](const auto& name) {
    return catalogue.function_of(name) != nullptr;
  };
  if (options_.caller != nullptr || std::ranges::none_of(strategies, needs_python)) return;
  const std::string python = options_.function_flags.interpreter();
  worker.run_in(python);
  if (!std::holds_alternative<Failure>(worker.ask(SurveyRequest{}))) return;
  const std::string cause = fmt::format(
      "{} cannot run functions or frameworks: install this version of reducebench into it with "
      "pip, or name another interpreter with --python",
      python);
  if (!options_.functions.empty()) throw UsageError(cause);
  warnings.push_back(cause);
  worker.run_in("");
}

void Session::refuse_if_input(std::string_view flag, const std::string& path) const {
  for (const auto& input : inputs) {
    std::error_code ignored;
    if (!std::filesystem::equivalent(path, input, ignored)) continue;
    throw UsageError(fmt::format("{} {} is one of the inputs: write to another file", flag, path));
  }
}

bool Session::owns(const std::string& device) const {
  return std::ranges::count(devices, device, &DeviceInfo::id) > 0;
}

RunContext Session::context(const Settings& settings, bool budgeted) const {
  return {options_.command, options_.arguments,
          options_.labels,  rank ? std::optional(rank->global) : std::nullopt,
          settings,         budgeted};
}

void Session::record(bool has_file, ResultDocument& document,
                     const std::function<void(const Checkpoint&)>& work,
                     const std::function<void()>& conclude) const {
  std::optional<ResultFile> file;
  if (has_file) {
    const std::string path = result_path(options_.out, rank);
    refuse_if_input("--out", path);
    file.emplace(path, is_dated(options_.out));
  }
  if (options_.caller == nullptr) defer_interruptions();
  for (const auto& warning : warnings) print_warning(warning);
  document.warnings = warnings;

  bool has_results = false;
  std::exception_ptr cut_short;
  try {
    work([&] {
      has_results = true;
      if (file) file->update(document);
    });
    document.complete = true;
  } catch (...) {
    // An existing file is not traded for a run that never got going.
    if (!has_results) throw;
    cut_short = std::current_exception();
  }

  conclude();
  if (file) {
    save_or_rescue(*file, document);
    print_line(
        options_.json_output ? stderr : stdout,
        fmt::format("{}: {}", document.complete ? "Results" : "Results so far", file->path()));
  }
  if (cut_short) std::rethrow_exception(cut_short);
}

}  // namespace rb
