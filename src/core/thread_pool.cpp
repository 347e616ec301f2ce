// Neither OpenMP nor oneTBB survives a fork, and OpenMP waits for threads that are not running.

#include "core/thread_pool.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <climits>
#include <csignal>
#include <deque>
#include <thread>

#include "core/machine.h"
#include "core/made_once.h"
#include "core/text.h"

namespace rb {
namespace {

using std::chrono::microseconds;

// Long enough to span the gap between calls in a loop, since waking a thread costs more than a
// small reduction does.
constexpr microseconds kHelperPatience{200};
// After this the caller sleeps, and so offers its CPU to a helper that has lost its own.
constexpr microseconds kCallerPatience{50};

enum class State { idle, asleep, invited, working, awaited };

// Not std::atomic::wait, which yields before it sleeps and so can lose a whole time slice.
void sleep_while(std::atomic<State>& state, State value) {
  while (state == value) syscall(SYS_futex, &state, FUTEX_WAIT_PRIVATE, value, nullptr);
}
void wake(std::atomic<State>& state) { syscall(SYS_futex, &state, FUTEX_WAKE_PRIVATE, 1); }

bool change(std::atomic<State>& state, State from, State to) {
  return state.compare_exchange_strong(from, to);
}

template <class Pause>
void poll_while(const std::atomic<State>& state, State value, microseconds patience, Pause pause) {
  if (state != value) return;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (state == value && std::chrono::steady_clock::now() < deadline) pause();
}

class Pool {
 public:
  // False, with nothing done, if another caller has the pool.
  bool try_to_run(std::size_t count, unsigned threads, const Work& work) {
    if (taken_.exchange(true)) return false;
    while (members_.size() < threads && add_helper()) {
    }
    work_ = &work;
    threads_ = std::min<std::size_t>(threads, members_.size());
    for (unsigned k = 0; k < threads_; ++k) {
      members_[k].next = count * k / threads_;
      members_[k].end = count * (k + 1) / threads_;
    }
    for (unsigned k = 1; k < threads_; ++k) {
      if (members_[k].state.exchange(State::invited) == State::asleep) wake(members_[k].state);
    }
    take_items(0);
    for (unsigned k = 1; k < threads_; ++k) dismiss(members_[k].state);
    taken_ = false;
    return true;
  }

 private:
  struct alignas(128) Member {
    std::atomic<State> state = State::idle;
    std::atomic<std::size_t> next = 0;  // of its own items
    std::size_t end = 0;
  };

  bool add_helper() {
    // A helper inherits this mask, so the program's signals go to the program's own threads.
    sigset_t all;
    sigset_t callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    const auto thread = static_cast<unsigned>(members_.size());
    try {
      std::thread(&Pool::help, this, std::ref(members_.emplace_back().state), thread).detach();
    } catch (const std::exception&) {
      members_.resize(thread);
    }
    pthread_sigmask(SIG_SETMASK, &callers, nullptr);
    return members_.size() > thread;
  }

  [[noreturn]] void help(std::atomic<State>& state, unsigned thread) {
    std::fesetenv(FE_DFL_ENV);
    for (;;) {
      // Yielding lets a rival for this CPU run now, and not while this thread holds an item.
      poll_while(state, State::idle, kHelperPatience, std::this_thread::yield);
      if (change(state, State::idle, State::asleep)) sleep_while(state, State::asleep);
      if (!change(state, State::invited, State::working)) continue;
      take_items(thread);
      if (state.exchange(State::idle) == State::awaited) wake(state);
    }
  }

  // Its own first, which its cache or memory node may hold; then any that others have not reached.
  void take_items(unsigned thread) {
    for (unsigned step = 0; step < threads_; ++step) {
      Member& owner = members_[(thread + step) % threads_];
      while (owner.next < owner.end) {
        if (const std::size_t item = owner.next++; item < owner.end) (*work_)(item, thread);
      }
    }
  }

  static void dismiss(std::atomic<State>& state) {
    if (change(state, State::invited, State::idle)) return;
    poll_while(state, State::working, kCallerPatience, [] {});
    if (change(state, State::working, State::awaited)) sleep_while(state, State::awaited);
  }

  std::atomic<bool> taken_ = false;
  std::deque<Member> members_{1};  // the caller, then the helpers
  const Work* work_ = nullptr;
  unsigned threads_ = 0;
};

// A forked child has none of the helpers, so it starts anew.
std::atomic<Pool*> current_pool;
[[maybe_unused]] const int kOnFork =
    pthread_atfork(nullptr, nullptr, [] { current_pool = nullptr; });

Pool& pool() {
  return made_once(current_pool, [] { return Pool(); });
}

}  // namespace

unsigned thread_limit() {
  return made_once([] {
    // It may be a list, with a number for each level of nesting.
    const auto levels = split(environment("OMP_NUM_THREADS").value_or(""), ',');
    const unsigned given = parse_number<unsigned>(trim(levels.front())).value_or(0);
    return given > 0 ? given : UINT_MAX;
  });
}

unsigned default_threads() {
  return made_once([] { return std::min(usable_cpus(), thread_limit()); });
}

void parallel_for(std::size_t count, unsigned threads, const Work& work) {
  threads = std::min<std::size_t>(threads, count);
  if (threads > 1 && pool().try_to_run(count, threads, work)) return;
  for (std::size_t item = 0; item < count; ++item) work(item, 0);
}

}  // namespace rb
