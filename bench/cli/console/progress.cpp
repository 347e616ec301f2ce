#include "cli/console/progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/console/output.h"
#include "core/machine.h"
#include "core/text.h"

namespace rb {
namespace {

constexpr double kSecondsBetweenLogs = 20;

void rewrite_line(const std::string& text) {
  // A line that wraps could not be erased.
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  const std::size_t width = window.ws_col > 0 ? window.ws_col : 80;
  std::fputs(("\r" + printable(text).substr(0, width - 1) + "\x1b[K").c_str(), stderr);
}

}  // namespace

Progress::Progress(std::size_t steps, bool logs_steps)
    : steps_(steps),
      logs_steps_(logs_steps),
      on_terminal_(isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb") {}

void Progress::clear() const {
  if (on_terminal_) rewrite_line("");
}

void Progress::step(const std::string& what) {
  ++step_;
  what_ = what;
  detail("");
  if (on_terminal_ || !logs_steps_ || elapsed_.seconds() < next_log_) return;
  print_line(stderr, fmt::format("[{}/{}] {}", step_, steps_, what));
  next_log_ = elapsed_.seconds() + kSecondsBetweenLogs;
}

void Progress::detail(const std::string& what) const {
  if (!on_terminal_) return;
  rewrite_line(fmt::format("[{}/{}] {:.0f} s  {}", step_, steps_, elapsed_.seconds(),
                           what.empty() ? what_ : what));
}

}  // namespace rb
