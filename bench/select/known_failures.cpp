#include "select/known_failures.h"

#include <algorithm>

#include "inputs/rows.h"
#include "select/check_schedule.h"

namespace rb {

KnownFailures::KnownFailures(const std::string& path) {
  if (path.empty()) return;
  const FilePtr file = File::open(path, "--known-failures");
  RowReader lines(*file, kBlanks);
  for (Row line; lines.next(line);) {
    if (line.is_comment) continue;
    const std::string& pattern = patterns_.emplace_back(line.cell(0));
    // Such a pattern looks right, and would silently match nothing.
    if (std::ranges::any_of(pattern, [](unsigned char c) { return c < ' ' || c > '~'; })) {
      file->refuse_line(line.line, "it holds a character that no check's name has; retype it");
    }
  }
}

bool KnownFailures::excuses(const std::string& check) const {
  return std::ranges::any_of(
      patterns_, [&](const std::string& pattern) { return check_matches(pattern, check); });
}

}  // namespace rb
