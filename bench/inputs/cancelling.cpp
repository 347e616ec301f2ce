#include "inputs/cancelling.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "inputs/segments.h"
#include "inputs/spread.h"

namespace rb {
namespace {

// Half of the scalars, then a small remainder, then the first half again, rotated so that no
// regular order of addition meets a term and its opposite together.
struct Mirror {
  Filler<double> half;
  std::uint64_t size;
  double remainder;
  double sign;

  void operator()(std::uint64_t first, std::span<double> block) const {
    const std::uint64_t count = (size - 1) / 2;
    while (!block.empty()) {
      auto run = block.first(1);
      if (first < count) {
        run = block.first(std::min(block.size(), count - first));
        half(first, run);
      } else if (first >= size - count) {
        const std::uint64_t twin = (first - (size - count) + (count / 3 | 1)) % count;
        run = block.first(std::min(block.size(), count - twin));
        half(twin, run);
        for (double& number : run) number *= sign;
      } else {
        run[0] = first == count ? remainder : 0;
      }
      first += run.size();
      block = block.subspan(run.size());
    }
  }
};

// Every 16th term is at least 2^15, which bounds the sum of magnitudes from below. The remainder,
// which is the true result, is at most 2^-40 of that bound: f16's range just allows that.
Filler<double> cancelling_terms(const Problem& problem, Random random) {
  const int digits = format_of(problem.type).digits();
  const Spread any{digits, problem.type == Type::f16 ? -14 : -24, 15};
  const Spread large{digits, 15, 15};
  const auto large_terms = 2 * std::bit_floor(ceil_div((problem.n() - 1) / 2, 16));
  const auto term = [=](std::uint64_t i) {
    return i % 16 == 0 ? large(random(i)) : any(random(i));
  };
  return Mirror{by_index(term), problem.n(), 0.7 * 0x1p-25 * static_cast<double>(large_terms), -1};
}

Filler<double> cancelling_weights(const Problem& problem, Random random) {
  const auto mask = fraction_mask(format_of(problem.type).digits());
  const auto weight = [=](std::uint64_t i) { return from_one_to_two(random(i) & mask); };
  return Mirror{by_index(weight), problem.n(), 1, 1};
}

// A Mirror for each of many outputs. Its first term has the highest exponent and its remainder the
// lowest. But in f16, they lie further apart than a sum in twice the precision can reach.
class Mirrors {
 public:
  Mirrors(const Problem& problem, Random random, bool weights)
      : random_(random),
        digits_(format_of(problem.type).digits()),
        reach_(weights                     ? 0
               : problem.type == Type::f16 ? 14
               : problem.type == Type::f64 ? 100
                                           : 60),
        width_(problem.width()),
        sign_(weights ? 1 : -1) {}

  // The element at `at` in memory, which is number i of its output's `length`.
  double operator()(std::uint64_t at, std::uint64_t i, std::uint64_t length) const {
    const std::uint64_t count = (length - 1) / 2;
    if (i < count) return term(at, i);
    if (i < length - count) return i == count ? Spread{digits_, -reach_, -reach_}(random_(at)) : 0;
    std::uint64_t twin = i - (length - count) + count / 3;
    if (twin >= count) twin -= count;
    return sign_ * term(at - (i - twin) * width_, twin);
  }

 private:
  [[nodiscard]] double term(std::uint64_t at, std::uint64_t i) const {
    return Spread{digits_, i == 0 ? reach_ : -reach_, reach_}(random_(at));
  }

  Random random_;
  int digits_;
  int reach_;  // the highest exponent
  std::uint64_t width_;
  double sign_;
};

// These two count their way along, since a division for each element would take most of the time.
Filler<double> along_axis(Mirrors element, std::uint64_t length, std::uint64_t width) {
  return [=](std::uint64_t at, std::span<double> block) {
    std::uint64_t column = at % width;
    std::uint64_t i = at / width % length;
    for (double& number : block) {
      number = element(at++, i, length);
      if (++column < width) continue;
      column = 0;
      if (++i == length) i = 0;
    }
  };
}

Filler<double> in_segments(Mirrors element, const SourcePtr& offsets, std::uint64_t n) {
  // What lies before the first offset is a segment too, as is what lies after the last.
  const auto cut = [=](std::uint64_t k) {
    return k == 0 ? 0 : k > offsets->size() ? n : offset_at(*offsets, k - 1);
  };
  return [=](std::uint64_t at, std::span<double> block) {
    std::uint64_t k = 0;  // the last cut that is not past `at`
    for (std::uint64_t step = std::bit_floor(offsets->size()); step > 0; step /= 2) {
      if (cut(k + step) <= at) k += step;
    }
    std::uint64_t start = 0;
    std::uint64_t end = cut(k);
    for (double& number : block) {
      while (at >= end) start = std::exchange(end, cut(++k));
      number = element(at, at - start, end - start);
      ++at;
    }
  };
}

}  // namespace

Filler<double> cancelling(const Problem& problem, const SourcePtr& offsets, Random random,
                          bool weights) {
  if (problem.is_whole()) return (weights ? cancelling_weights : cancelling_terms)(problem, random);
  const Mirrors element(problem, random, weights);
  return offsets ? in_segments(element, offsets, problem.n())
                 : along_axis(element, problem.length(), problem.width());
}

}  // namespace rb
