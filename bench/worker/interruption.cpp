#include "worker/interruption.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

namespace rb {
namespace {

volatile std::sig_atomic_t pending_signal = 0;

}  // namespace

void defer_interruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(signal, [](int arrived) { pending_signal = arrived; });
    if (signal == SIGHUP && before == SIG_IGN) std::signal(signal, SIG_IGN);  // under nohup
  }
  // These two come of a failed write, which is then reported as an error.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void throw_if_interrupted() {
  if (pending_signal != 0) throw Interrupted{pending_signal};
}

void die_of(const Interrupted& interruption) {
  std::fflush(nullptr);
  std::signal(interruption.signal, SIG_DFL);
  std::raise(interruption.signal);
  std::_Exit(128 + interruption.signal);
}

}  // namespace rb
