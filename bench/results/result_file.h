#pragma once

#include <optional>
#include <string>

#include "inputs/atomic_file.h"
#include "machine/fleet.h"
#include "machine/stopwatch.h"
#include "results/result_document.h"

namespace rb {

// `pattern` with {host}, {rank} and {date} filled in; with no pattern, the default name.
// Ranks never share a file: a pattern that would make them gets the rank added.
std::string result_path(const std::string& pattern, const std::optional<Rank>& rank);

// Whether each run is meant to have a file of its own.
bool is_dated(const std::string& pattern);

// Keeps a file up to date with a growing document.
class ResultFile {
 public:
  // Throws UsageError if the file cannot be written. Nothing is written yet. If it
  // `must_be_new`, it takes a name that no other run has, even one that begins at the same moment.
  explicit ResultFile(const std::string& path, bool must_be_new = false);
  ResultFile(const ResultFile&) = delete;
  ResultFile& operator=(const ResultFile&) = delete;
  ~ResultFile();

  [[nodiscard]] const std::string& path() const { return path_; }

  // Writes unless that would make writing more than a small share of the run's time. A failure is
  // left for save() to report.
  void update(const ResultDocument& document);
  // Throws std::system_error.
  void save(const ResultDocument& document) const { file_.replace(document.text()); }

 private:
  bool is_new_;
  std::string path_;
  AtomicFile file_;
  Stopwatch since_write_;
  double write_seconds_ = 0;
};

}  // namespace rb
