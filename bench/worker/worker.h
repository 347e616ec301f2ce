#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "worker/messages.h"
#include "worker/server.h"

namespace rb {

// The main process's hold on the process that touches drivers. It starts one when it is needed,
// and again after each Failure.
class Worker {
 public:
  struct Options {
    double timeout = Settings{}.timeout;  // for one call
    std::vector<std::string> wrapper;     // a command that the worker is started through
    UserCode code;
    // If there is one, no process is started: requests are answered here, with no time limit.
    const Interpreter* interpreter = nullptr;
  };

  explicit Worker(Options options);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // A crash or a hang comes back as a Failure. Throws Interrupted.
  Reply ask(const Request& request);

  // Ends the process and returns its wait status. The next request starts another.
  int stop();

  void set_timeout(double seconds) { options_.timeout = seconds; }

  // From now on the process is this Python, with the package reducebench; if empty, the program.
  void run_in(std::string python);

  // Called a few times a second during a wait, with the case that is running or kNobody.
  std::function<void(int subject)> on_tick;

 private:
  [[nodiscard]] std::vector<std::string> command() const;
  void start();
  Reply answer_here(const Request& request);
  Reply await_reply();
  [[nodiscard]] double allowance() const;
  Failure crash_report();

  Options options_;
  std::string python_;
  Answerer server_;
  int heartbeat_file_;
  Heartbeat* heartbeat_;
  pid_t process_ = 0;
  int socket_ = -1;
};

// The first argument with which the program becomes its own worker.
inline constexpr const char* kWorkerArgument = "--worker";

}  // namespace rb
