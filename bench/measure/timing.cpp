#include "measure/timing.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <thread>
#include <utility>

#include "core/machine.h"
#include "machine/google_benchmark.h"
#include "machine/statistics.h"
#include "machine/stopwatch.h"

namespace rb {
namespace {

constexpr double kLongestWait = 0.2;

int running_threads() {
  int running = 0;
  std::error_code ignored;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", ignored)) {
    // "1234 (name) R ...", where the name may hold anything.
    const std::string stat = read_file(task.path() / "stat").value_or("");
    const auto name_end = stat.rfind(')');
    if (name_end != std::string::npos && stat.compare(name_end, 3, ") R") == 0) ++running;
  }
  return running;
}

// Idle thread pools spin for a while before they sleep, and would slow whatever is timed next.
void wait_until_idle() {
  const Stopwatch waiting;
  while (running_threads() > 1 && waiting.seconds() < kLongestWait) {
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

// A call this long gains nothing from warming up.
constexpr double kLongCall = 0.005;
// For one this long the two clocks hardly differ, so the device's is read in few repetitions.
constexpr double kSlowCall = 0.05;
constexpr std::size_t kRepetitionsPerSlowReading = 5;
constexpr double kSizingSeconds = 0.001;
constexpr std::uint64_t kMostDeviceCalls = 20;

double process_cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

class CaseTimer {
 public:
  CaseTimer(const Timed& entry, bool device_clock, const CaseTimer*& last_to_run)
      : entry_(entry),
        device_clock_(device_clock && !entry.prepared->blocks()),
        last_to_run_(last_to_run) {}

  // Google Benchmark holds only the timed part of a call against min_time, which leaves the wall
  // time unbounded. So the number of iterations is settled here, with the untimed part in view.
  std::uint64_t size_up(const Settings& settings) {
    call_seconds_ = entry_.prepared->last_seconds();
    if (call_seconds_ < kLongCall) {
      take_over();
      const Stopwatch stopwatch;
      std::vector<double> samples;
      do {
        samples.push_back(call());
      } while (stopwatch.seconds() < kSizingSeconds);
      call_seconds_ = *median(samples);
      const double with_untimed = stopwatch.seconds() / static_cast<double>(samples.size());
      const double fitting = settings.min_time / std::max(call_seconds_, with_untimed / 2);
      iterations_ = static_cast<std::uint64_t>(fitting) + 1;
    } else {
      iterations_ = static_cast<std::uint64_t>(settings.min_time / call_seconds_) + 1;
    }
    if (settings.iterations > 0) iterations_ = settings.iterations;
    return iterations_;
  }

  void repeat(benchmark::State& state) {
    take_over();
    // Unlike Google Benchmark's own clock, this counts the driver's and the pools' threads.
    const double cpu_before = process_cpu_seconds();
    while (state.KeepRunning()) state.SetIterationTime(call());
    cpu_seconds_.push_back((process_cpu_seconds() - cpu_before) / static_cast<double>(iterations_));
    device_medians_.push_back(time_on_device());
  }

  void report(const benchmark::BenchmarkReporter::Run& run) {
    std::vector<Repetition>& repetitions = entry_.prepared->outcome.repetitions;
    const std::size_t index = repetitions.size();
    repetitions.push_back({static_cast<std::uint64_t>(run.iterations),
                           run.real_accumulated_time / static_cast<double>(run.iterations),
                           cpu_seconds_.at(index), device_medians_.at(index)});
  }

  void conclude() {
    Outcome& outcome = entry_.prepared->outcome;
    if (!outcome.stands()) return outcome.drop(outcome.status, outcome.reason, outcome.reason_code);
    std::vector<double> walls;
    for (const Repetition& repetition : outcome.repetitions) walls.push_back(repetition.wall);
    outcome.seconds = median(walls);
    outcome.device_seconds = median(device_samples_);
  }

 private:
  // The thread pool of whoever ran last may still be spinning, and this one's may be asleep.
  void take_over() {
    if (std::exchange(last_to_run_, this) == this) return;
    wait_until_idle();
    if (call_seconds_ < kLongCall) call();
  }

  double call() {
    const Call made = entry_.prepared->call(entry_.next_input());
    if (entry_.on_answer) entry_.on_answer(made.value);
    shortest_call_ = std::min(shortest_call_, made.seconds);
    return made.seconds;
  }

  std::optional<double> time_on_device() {
    // Judged by the shortest call, so that one hiccup does not thin out the readings.
    const bool rests =
        shortest_call_ >= kSlowCall && device_medians_.size() % kRepetitionsPerSlowReading != 0;
    if (!device_clock_ || rests) return {};
    std::vector<double> samples;
    for (std::uint64_t k = 0; k < std::min(ceil_div(iterations_, 2), kMostDeviceCalls); ++k) {
      const auto [value, seconds] = entry_.prepared->call_on_device_clock(entry_.next_input());
      if (entry_.on_answer) entry_.on_answer(value);
      if (seconds) samples.push_back(*seconds);
    }
    device_samples_.insert(device_samples_.end(), samples.begin(), samples.end());
    return median(samples);
  }

  const Timed& entry_;
  bool device_clock_;
  const CaseTimer*& last_to_run_;
  double call_seconds_ = 0;
  double shortest_call_ = HUGE_VAL;
  std::uint64_t iterations_ = 1;
  std::vector<double> cpu_seconds_;
  std::vector<double> device_samples_;
  std::vector<std::optional<double>> device_medians_;
};

// Each benchmark is named after its timer's index.
class Collector final : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(std::vector<CaseTimer>& timers) : timers_(timers) {}

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      timers_.at(std::stoul(run.run_name.function_name)).report(run);
    }
  }

 private:
  std::vector<CaseTimer>& timers_;
};

}  // namespace

void time_interleaved(const std::vector<Timed>& entries, const Settings& settings,
                      bool device_clock) {
  if (entries.empty()) return;
  initialise_google_benchmark();
  benchmark::ClearRegisteredBenchmarks();
  const CaseTimer* last_to_run = nullptr;
  std::vector<CaseTimer> timers;
  timers.reserve(entries.size());
  for (const Timed& entry : entries) {
    const std::string name = std::to_string(timers.size());
    CaseTimer* timer = &timers.emplace_back(entry, device_clock, last_to_run);
    const auto iterations = static_cast<benchmark::IterationCount>(timer->size_up(settings));
    benchmark::RegisterBenchmark(name.c_str(),
                                 [timer](benchmark::State& state) { timer->repeat(state); })
        ->UseManualTime()
        ->Iterations(iterations)
        ->Repetitions(settings.repetitions);
  }
  Collector collector(timers);
  benchmark::RunSpecifiedBenchmarks(&collector);
  for (CaseTimer& timer : timers) timer.conclude();
}

}  // namespace rb
