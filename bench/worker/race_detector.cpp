#include "worker/race_detector.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "core/machine.h"
#include "core/names.h"
#include "core/text.h"

namespace rb {
namespace {

constexpr std::size_t kMostFaults = 4;

bool is_installed() {
  return std::ranges::any_of(split(environment("PATH").value_or(""), ':'), [](const auto& folder) {
    return access((std::filesystem::path(folder) / "oclgrind").c_str(), X_OK) == 0;
  });
}

// "At line 12 (column 5) of dot.cl:" becomes "dot.cl:12: " and that line. Oclgrind quotes a line
// too, but counts it from the start of the joined text.
std::string place_in(std::string_view line) {
  const auto words = split(line, ' ');
  const auto of = line.find(") of ");
  if (!line.starts_with("At line ") || of == std::string_view::npos) return "";
  const std::string file(line.substr(of + 5, line.size() - of - 6));
  const auto lines = split(read_file(file).value_or(""), '\n');
  const auto number = parse_number<std::size_t>(words[2]).value_or(0);
  const bool known = number >= 1 && number <= lines.size();
  return fmt::format("\n  {}:{}{}", file, number,
                     known ? fmt::format(": {}", trim(lines[number - 1])) : "");
}

// A report is a heading, and indented lines. What differs from item to item is left out.
std::vector<std::string> faults_in(const std::string& log) {
  std::vector<std::string> reports;
  for (const auto& line : split(log, '\n')) {
    if (line.empty() || line.starts_with("Oclgrind: ")) continue;
    if (line.front() != '\t') {
      reports.push_back(line.substr(0, line.find(" address 0x")));
    } else if (!reports.empty()) {
      const std::string place = place_in(trim(line));
      if (!reports.back().ends_with(place)) reports.back() += place;
    }
  }
  std::vector<std::string> faults;
  for (const auto& report : reports) add_once(faults, report);
  faults.resize(std::min(faults.size(), kMostFaults));
  return faults;
}

}  // namespace

RaceDetector::RaceDetector() : log_(File::temporary("Oclgrind's log")) {
  if (!is_installed()) {
    throw UsageError("--races needs Oclgrind, which is not on the PATH: install oclgrind");
  }
}

std::string RaceDetector::log_path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), log_->descriptor());
}

std::vector<std::string> RaceDetector::wrapper() const {
  // The optimiser would hide faults, and --uninitialized crashes on the vectors that it makes.
  return split(
      "oclgrind --data-races --uninitialized --build-options -cl-opt-disable --max-errors 100 "
      "--compute-units 2 --log " +
          log_path(),
      ' ');
}

std::optional<std::string> RaceDetector::take_report() const {
  const auto faults = faults_in(read_file(log_path()).value_or(""));
  if (faults.empty()) return std::nullopt;
  std::filesystem::resize_file(log_path(), 0);
  return fmt::format("Oclgrind reports:\n{}", fmt::join(faults, "\n"));
}

}  // namespace rb
