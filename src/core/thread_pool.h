#pragma once

#include <cstddef>
#include <functional>

namespace rb {

// OMP_NUM_THREADS, or a very large number if it is not set. It is read once.
unsigned thread_limit();
// One for each usable CPU, within that limit.
unsigned default_threads();

using Work = std::function<void(std::size_t item, unsigned thread)>;

// Calls `work`, which must not throw, once for each item below `count`, on up to `threads` threads.
// The caller is thread 0, and waits for no thread that has not started: on a busy machine, or while
// another caller has the pool, it may do every item itself.
void parallel_for(std::size_t count, unsigned threads, const Work& work);

}  // namespace rb
