#include "inputs/parallel.h"

#include <algorithm>

#include "core/problem.h"
#include "core/thread_pool.h"

namespace rb {

void for_each_chunk(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
  parallel_for(ceil_div(count, kChunk), count < 4 * kChunk ? 1 : default_threads(),
               [&](std::size_t chunk, unsigned /*thread*/) {
                 work(chunk * kChunk, std::min((chunk + 1) * kChunk, count));
               });
}

}  // namespace rb
