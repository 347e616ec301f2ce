#pragma once

#include <atomic>
#include <cstdint>

namespace rb {

// What the worker is doing, in memory that it shares with the main process. A message for each call
// would wake that process, and disturb the timings.
struct Heartbeat {
  enum class Phase { idle, loading, preparing, first_call, calling };
  static constexpr int kNobody = -1;

  std::atomic<std::uint64_t> beats = 0;
  std::atomic<Phase> phase = Phase::idle;
  std::atomic<int> subject = kNobody;  // the case's place in its group

  void announce(Phase now, int who = kNobody) {
    phase.store(now, std::memory_order_relaxed);
    subject.store(who, std::memory_order_relaxed);
    beats.fetch_add(1, std::memory_order_release);
  }
};

}  // namespace rb
