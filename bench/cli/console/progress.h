#pragma once

#include <cstddef>
#include <string>

#include "machine/stopwatch.h"

namespace rb {

// On a terminal, one line on standard error that is rewritten as the work goes on. Elsewhere, a
// plain line now and then if `logs_steps`, and otherwise nothing.
class Progress {
 public:
  Progress(std::size_t steps, bool logs_steps);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void step(const std::string& what);
  // What within the step is running just now, if anything.
  void detail(const std::string& what) const;
  // Makes way for other output.
  void clear() const;

 private:
  std::size_t steps_;
  std::size_t step_ = 0;
  bool logs_steps_;
  bool on_terminal_;
  std::string what_;
  Stopwatch elapsed_;
  double next_log_ = 0;  // in seconds
};

}  // namespace rb
