#pragma once

#include <gtest/gtest.h>
#include <reducebench/plan.h>

#include <string>

namespace reducebench::test {

// For a fixture's SetUp(). Only a GPU may be absent, and then the test is skipped.
template <class QueueOrOptional>
void open_or_skip(const std::string& device, QueueOrOptional& queue) {
  try {
    queue = Queue::open(device);
  } catch (const DeviceError& absent) {
    if (device != "cuda:0") throw;
    GTEST_SKIP() << absent.what();
  }
}

}  // namespace reducebench::test
