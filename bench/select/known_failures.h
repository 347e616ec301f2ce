#pragma once

#include <string>
#include <vector>

namespace rb {

// The checks that may fail without failing the run.
class KnownFailures {
 public:
  // The file has one pattern a line. Anything after it, and a line that starts with #, is a
  // comment. With no path, nothing may fail. Throws UsageError.
  explicit KnownFailures(const std::string& path);

  [[nodiscard]] bool excuses(const std::string& check) const;

 private:
  std::vector<std::string> patterns_;
};

}  // namespace rb
