#include "machine/load.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "core/machine.h"
#include "core/text.h"

namespace rb {
namespace {

cpu_set_t allowed_cpus() {
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof mask, &mask);
  return mask;
}

double allowed_cpu_count() {
  const cpu_set_t mask = allowed_cpus();
  return std::max(CPU_COUNT(&mask), 1);
}

double tick_seconds() { return 1 / static_cast<double>(sysconf(_SC_CLK_TCK)); }

double cpu_seconds_of(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

}  // namespace

LoadMeter::LoadMeter(std::filesystem::path root)
    : root_(std::move(root)), start_(others_seconds()) {}

double LoadMeter::others_seconds() const {
  const cpu_set_t allowed = allowed_cpus();
  double ticks = 0;
  for (const auto& line : split(read_file(root_ / "proc/stat").value_or(""), '\n')) {
    const auto fields = split(line, ' ');
    if (!line.starts_with("cpu") || fields.size() < 9) continue;
    const auto cpu = parse_number<unsigned>(fields[0].substr(3));
    if (!cpu || !CPU_ISSET(*cpu, &allowed)) continue;
    // User, nice and system time, and what the hypervisor gave to other machines.
    for (const int busy : {1, 2, 3, 8}) ticks += parse_number<double>(fields[busy]).value_or(0);
  }
  // A driver's compiler is a child of ours.
  return ticks * tick_seconds() - cpu_seconds_of(RUSAGE_SELF) - cpu_seconds_of(RUSAGE_CHILDREN);
}

double LoadMeter::cores() const {
  const double rounding = (1 + allowed_cpu_count() / 2) * tick_seconds();
  return std::max(others_seconds() - start_ - rounding, 0.0) / stopwatch_.seconds();
}

bool disturbs(double load, const DeviceInfo& device) {
  const double cpus = allowed_cpu_count();
  return load >= std::max(0.25, device.is_cpu() ? cpus / 8 : cpus * 3 / 4);
}

}  // namespace rb
