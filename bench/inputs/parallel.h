#pragma once

#include <cstddef>
#include <functional>

namespace rb {

inline constexpr std::size_t kChunk = 1 << 15;

// Calls `work(begin, end)` for each chunk of [0, count), on several threads if there are many.
// Chunks start at multiples of kChunk. `work` must not throw.
void for_each_chunk(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

#ifdef __x86_64__
template <class Loop>
[[gnu::target("avx2,bmi2"), gnu::flatten]] auto with_avx2(Loop loop) {
  return loop();
}
#endif

// Runs `loop`, compiled for wide vectors where the processor has them. The bits are the same.
// A loop should capture by value: the compiler must assume that any store changes a reference.
template <class Loop>
auto vectorised(Loop loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return with_avx2(loop);
#endif
  return loop();
}

}  // namespace rb
