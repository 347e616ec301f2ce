#pragma once

#include <array>

// What fake_cuda.cpp says, and what it was last asked. It exports one, as `fake_driver`.
struct FakeDriver {
  int version = 13020;
  int init_status = 0;
  std::array<int, 2> architectures{};  // of its GPUs; 0 for none
  bool integrated = false;

  int retained = -1;  // the GPU whose primary context was taken
  std::array<char, 64> module{};
};
