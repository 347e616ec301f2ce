#pragma once

#include <algorithm>
#include <cstddef>

#include "core/thread_pool.h"

namespace rb {

inline constexpr std::size_t kChunk = 1 << 15;

// Calls `work(begin, end)` for each chunk of [0, count), on several threads if there are many.
// Chunks start at multiples of kChunk. `work` must not throw.
template <class Work>
void for_each_chunk(std::size_t count, const Work& work) {
  parallel_for((count + kChunk - 1) / kChunk, count < 4 * kChunk ? 1 : default_threads(),
               [&](std::size_t chunk, unsigned /*thread*/) {
                 work(chunk * kChunk, std::min((chunk + 1) * kChunk, count));
               });
}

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
