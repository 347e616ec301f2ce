#include "core/thread_pool.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <barrier>
#include <thread>
#include <vector>

namespace rb {
namespace {

bool does_each_item_once(std::size_t count, unsigned threads) {
  std::vector<std::atomic<int>> done(count);
  parallel_for(count, threads,
               [&](std::size_t item, unsigned thread) { done[item] += thread < threads ? 1 : 2; });
  return std::ranges::all_of(done, [](int times) { return times == 1; });
}

// Returns only if three threads really take part.
void meet_on_three_threads() {
  std::barrier meeting(3);
  parallel_for(3, 3, [&](std::size_t, unsigned) { meeting.arrive_and_wait(); });
}

TEST(ThreadPool, DoesEachItemOnce) {
  for (unsigned round = 0; round < 2000; ++round) {
    ASSERT_TRUE(does_each_item_once(round % 67, 1 + round % 5));
  }
}

TEST(ThreadPool, ServesSeveralCallersAndNestedCalls) {
  std::atomic<int> faults = 0;
  const auto call = [&] {
    for (int round = 0; round < 200; ++round) {
      parallel_for(4, 3,
                   [&](std::size_t, unsigned) { faults += does_each_item_once(9, 2) ? 0 : 1; });
    }
  };
  for (auto& caller : std::array{std::thread(call), std::thread(call), std::thread(call)})
    caller.join();
  EXPECT_EQ(faults, 0);
}

TEST(ThreadPool, WakesHelpersThatSleep) {
  meet_on_three_threads();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  meet_on_three_threads();
  EXPECT_TRUE(does_each_item_once(100, 3));
}

// The fork comes while the parent has the pool, and the child must still get helpers of its own.
TEST(ThreadPool, StartsAnewInAForkedChild) {
  pid_t child = 0;
  parallel_for(2, 2, [&](std::size_t item, unsigned) {
    if (item != 0 || (child = fork()) != 0) return;
    alarm(60);
    meet_on_three_threads();
    _exit(0);
  });
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace rb
