#include "machine/load.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sched.h>

#include "../core/scratch.h"

namespace rb {
namespace {

// One of our CPUs, and one that no machine has.
std::string stat(int user, int idle, int foreign) {
  return fmt::format("cpu  9 9 9 9 9 9 9 9\ncpu{} {} 0 0 {} 0 0 0 0\ncpu1023 {} 0 0 0 0 0 0 0\n",
                     sched_getcpu(), user, idle, foreign);
}

TEST(Load, CountsOnlyTheBusyTimeOfTheCpusThatWeMayUse) {
  const Scratch root;
  root.write("proc/stat", stat(0, 0, 0));
  const LoadMeter meter(root.root());
  root.write("proc/stat", stat(1, 100'000, 100'000));
  EXPECT_EQ(meter.cores(), 0);
  root.write("proc/stat", stat(100'000, 0, 0));
  EXPECT_GT(meter.cores(), 1);
}

}  // namespace
}  // namespace rb
