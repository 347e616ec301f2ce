#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cases/case.h"
#include "cases/check.h"
#include "core/text.h"
#include "oracle/verdict.h"

namespace rb {

// Seconds for one call.
struct Repetition {
  std::uint64_t iterations = 0;
  double wall = 0;
  double cpu = 0;
  std::optional<double> device;
};

// The note of a case that names the file to which --save wrote its outputs.
inline constexpr const char* kSavedNote = "saved";

// The notes of a case that ran in Python: its array library, and that library's version.
inline constexpr const char* kArraysNote = "arrays";
inline constexpr const char* kVersionNote = "version";

// Of a case that was cut short for this reason.
constexpr Status status_after(Reason code) {
  if (code == Reason::mismatch) return Status::wrong;
  const bool is_excused =
      code == Reason::memory || code == Reason::unsupported || code == Reason::not_built;
  return is_excused ? Status::skipped : Status::error;
}

// One of the outputs that `reduce` shows.
struct ShownOutput {
  std::uint64_t index = 0;
  std::string name;  // of a table's column
  std::string value;
  std::string expected;
};

// What became of a case. docs/result-format.md explains the fields.
struct Outcome {
  Status status = Status::ok;
  std::string reason;
  Reason reason_code = Reason::none;
  Params params;
  Notes notes;
  std::string input_digest;
  std::optional<std::string> value;
  std::optional<std::string> expected;
  std::optional<double> ulp_error;
  std::optional<double> relative_error;
  std::optional<bool> repeatable;
  std::optional<double> seconds;
  std::optional<double> device_seconds;
  std::optional<double> upload_seconds;
  std::optional<double> reference_seconds;
  std::optional<double> predicted_seconds;
  std::optional<double> ceiling_bytes_per_second;
  std::optional<double> ceiling_fraction;
  std::optional<double> load;
  bool disturbed = false;
  std::vector<std::string> caveats;
  std::vector<Repetition> repetitions;
  std::optional<std::uint64_t> output_index;
  std::string output_digest;
  std::optional<bool> batch_invariant;
  std::vector<ShownOutput> shown_outputs;  // all of a few, or the first and last of many

  // Gives the case a status at which it has no speed to show.
  void drop(Status why, std::string sentence, Reason code) {
    status = why;
    reason = std::move(sentence);
    reason_code = code;
    seconds = device_seconds = ceiling_fraction = std::nullopt;
    repetitions.clear();
  }
  [[nodiscard]] std::optional<double> seconds_on(bool device_clock) const {
    return device_clock ? device_seconds : seconds;
  }
  [[nodiscard]] bool stands() const { return status == Status::ok || status == Status::inaccurate; }
};

struct GroupReport {
  std::vector<Outcome> outcomes;  // in the order of the cases
  std::vector<std::string> warnings;
};

// All that is known of one case.
struct Record {
  Workload workload;
  Case spec;
  Outcome outcome;

  // Whether it makes the exit status 1. A library's wrong answer is a finding, not our failure.
  [[nodiscard]] bool fails() const {
    return outcome.status == Status::error || (outcome.status == Status::wrong && !spec.peer);
  }
};

struct CheckRecord {
  std::string name;
  std::string device;
  CheckOutcome outcome;
  std::string reproduce;
  double seconds = 0;
};

// What a device can do, measured once before its cases.
struct Calibration {
  double bytes_per_second = 0;  // the ceiling; 0 if it could not be measured
  bool device_clock = false;    // the event timer is sound, and the ceiling is in its time
  Params shape;                 // the read-only kernel that was fastest
  bool disturbed = false;       // by other processes
};

// The elements of one work-group of a user's kernel.
inline std::uint64_t span_of(const Outcome& outcome) {
  const auto number = [&](const char* name, std::uint64_t otherwise) {
    const auto found = outcome.params.find(name);
    return found == outcome.params.end()
               ? otherwise
               : parse_number<std::uint64_t>(found->second).value_or(otherwise);
  };
  return number("GROUP_SIZE", 256) * number("ITEMS", 1);
}

}  // namespace rb
