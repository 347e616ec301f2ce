#include "worker/worker.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>

#include "core/thread_pool.h"
#include "machine/stopwatch.h"
#include "machine/version.h"
#include "worker/channel.h"
#include "worker/interruption.h"

namespace rb {
namespace {

constexpr int kTickMilliseconds = 100;
// Some drivers finish compiling at a kernel's first launch.
constexpr double kFirstCallGrace = 3;
// --timeout is about calls: compiling and uploading get at least this long.
constexpr double kSetupAllowance = 120;
constexpr int kExitMilliseconds = 5000;

// As with `python -m`, but no file in the current folder can stand in for a module.
constexpr const char* kPythonWorker =
    "import sys; sys.path[:] = filter(None, sys.path); "
    "from reducebench._bench.worker import main; main()";

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

int new_heartbeat_file() {
  const int file = checked(memfd_create("heartbeat", MFD_CLOEXEC), "memfd_create");
  checked(ftruncate(file, sizeof(Heartbeat)), "ftruncate");
  return file;
}

// Runs between fork and exec, where nothing may allocate.
[[noreturn]] void become_worker(pid_t parent, int socket, int heartbeat, char* const* argv) {
  // In a group of its own, Ctrl-C does not reach it, and one signal reaches all that it starts.
  setpgid(0, 0);
  std::signal(SIGTTOU, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // so that --save fails with its cause
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);

  socket = fcntl(socket, F_DUPFD_CLOEXEC, kWorkerHeartbeat + 1);
  heartbeat = fcntl(heartbeat, F_DUPFD_CLOEXEC, kWorkerHeartbeat + 1);
  dup2(socket, kWorkerSocket);
  dup2(heartbeat, kWorkerHeartbeat);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // a kernel's printf must not end up in a JSON document
  execvp(argv[0], argv);
  _exit(127);
}

bool is_readable(int socket, int milliseconds) {
  pollfd watched{socket, POLLIN, 0};
  return poll(&watched, 1, milliseconds) > 0;
}

}  // namespace

Worker::Worker(Options options)
    : options_(std::move(options)),
      heartbeat_file_(new_heartbeat_file()),
      heartbeat_(map_heartbeat(heartbeat_file_)) {}

Worker::~Worker() {
  server_ = nullptr;
  if (process_ != 0) {
    // It gets a moment to end by itself, for whatever watches it to write a report.
    shutdown(socket_, SHUT_WR);
    is_readable(socket_, kExitMilliseconds);
    stop();
  }
  munmap(heartbeat_, sizeof(Heartbeat));
  close(heartbeat_file_);
}

void Worker::run_in(std::string python) {
  stop();
  python_ = std::move(python);
}

std::vector<std::string> Worker::command() const {
  if (!python_.empty()) return {python_, "-u", "-c", kPythonWorker, std::string(kBuild.version)};
  // The link still leads to this very program after its file has been replaced, but only for us.
  const std::string self = "/proc/self/exe";
  std::vector<std::string> words = options_.wrapper;
  words.push_back(words.empty() ? self : std::filesystem::read_symlink(self).string());
  words.emplace_back(kWorkerArgument);
  return words;
}

void Worker::start() {
  std::vector<std::string> words = command();
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });

  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  heartbeat_->announce(Heartbeat::Phase::idle);
  // NumPy and PyTorch read this as they load, and would take more threads than a container allows.
  if (!python_.empty()) setenv("OMP_NUM_THREADS", std::to_string(default_threads()).c_str(), 0);
  const pid_t parent = getpid();
  process_ = checked(fork(), "fork");
  if (process_ == 0) become_worker(parent, ends[1], heartbeat_file_, argv.data());
  close(ends[1]);
  socket_ = ends[0];
  send_message(socket_, encode(options_.code));
}

Reply Worker::answer_here(const Request& request) {
  if (!server_) server_ = new_server(*heartbeat_, options_.code, options_.interpreter);
  Reply reply = server_(request);
  if (std::holds_alternative<Failure>(reply)) server_ = nullptr;
  return reply;
}

Reply Worker::ask(const Request& request) {
  throw_if_interrupted();
  if (options_.interpreter != nullptr) return answer_here(request);
  if (process_ == 0) start();
  if (!send_message(socket_, encode(request))) return crash_report();
  try {
    Reply reply = await_reply();
    if (std::holds_alternative<Failure>(reply)) stop();
    return reply;
  } catch (const Interrupted&) {
    stop();
    throw;
  }
}

Reply Worker::await_reply() {
  std::uint64_t beats = heartbeat_->beats;
  Stopwatch silence;
  while (!is_readable(socket_, kTickMilliseconds)) {
    throw_if_interrupted();
    if (std::exchange(beats, heartbeat_->beats) != beats) silence = {};
    if (silence.seconds() > allowance()) {
      const bool in_call = heartbeat_->phase >= Heartbeat::Phase::first_call;
      return Failure{
          in_call ? fmt::format("a call was stopped at the --timeout of {} s", options_.timeout)
                  : fmt::format("the driver did not answer for {} s", allowance()),
          Reason::timeout, heartbeat_->subject};
    }
    if (on_tick) on_tick(heartbeat_->subject);
  }
  const auto message = receive_message(socket_);
  return message ? decode<Reply>(*message) : crash_report();
}

double Worker::allowance() const {
  switch (heartbeat_->phase) {
    case Heartbeat::Phase::calling:
      return options_.timeout;
    case Heartbeat::Phase::first_call:
      return options_.timeout + kFirstCallGrace;
    default:
      return std::max(options_.timeout, kSetupAllowance);
  }
}

Failure Worker::crash_report() {
  const int status = stop();
  throw_if_interrupted();
  const std::string how =
      WIFSIGNALED(status)
          ? fmt::format("died of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
          : fmt::format("exited with status {}", WEXITSTATUS(status));
  return {"the process that ran it " + how, Reason::crash, heartbeat_->subject};
}

int Worker::stop() {
  int status = 0;
  if (process_ == 0) return status;
  kill(-process_, SIGKILL);
  kill(process_, SIGKILL);  // in case it has not yet made its group
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  close(socket_);
  process_ = 0;
  return status;
}

}  // namespace rb
