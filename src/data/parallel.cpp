#include "data/parallel.h"

#include <algorithm>

#include "core/machine.h"

namespace rb {

void for_each_chunk(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
  const auto work_from = [&](std::size_t begin) { work(begin, std::min(begin + kChunk, count)); };
  if (count < 4 * kChunk) {
    for (std::size_t begin = 0; begin < count; begin += kChunk) work_from(begin);
    return;
  }
  static const unsigned threads = usable_cpus();
#pragma omp parallel for num_threads(threads) schedule(dynamic)
  for (std::size_t begin = 0; begin < count; begin += kChunk) work_from(begin);
}

}  // namespace rb
