#include "measure/batch_invariance.h"

#include <algorithm>
#include <array>
#include <deque>
#include <vector>

#include "inputs/generator.h"
#include "oracle/arrangement.h"
#include "oracle/partition.h"

namespace rb {
namespace {

constexpr std::uint64_t kFew = 5;
constexpr std::uint64_t kCompared = 13 * kFew;
constexpr std::uint64_t kMostRows = 4096;
constexpr std::uint64_t kUsualElements = 1 << 22;
constexpr std::uint64_t kLongestRow = 1 << 18;

class Batches {
 public:
  Batches(InputBuffer& buffer, const Subject& subject, std::uint64_t length, std::uint64_t seed)
      : buffer_(buffer),
        problem_(subject.problem),
        length_(length),
        many_(std::clamp(kUsualElements / length, kCompared, kMostRows)),
        data_(generate(Distribution::normal, problem_.resized(many_ * length), seed)) {}

  void measure(const PreparedCases& cases) {
    std::vector<Finding> findings(cases.size());
    for (const std::uint64_t size : {many_, kFew, std::uint64_t{1}})
      try_size(size, cases, findings);
    for (std::size_t k = 0; k < cases.size(); ++k) {
      if (findings[k].sizes > 1) cases[k]->outcome.batch_invariant = !findings[k].differs;
    }
  }

 private:
  struct Finding {
    std::vector<std::byte> bits;  // of the compared rows, in the first batches that it took
    int sizes = 0;                // of batch that it took
    bool differs = false;
  };

  // Segments are ragged, so that they do not all start where a strategy's tiles do.
  [[nodiscard]] Arrangement batch(std::uint64_t first, std::uint64_t size) const {
    std::vector<Sources> rows;
    for (std::uint64_t row = first; row < first + size; ++row) {
      const std::uint64_t cut =
          problem_.form() == Form::segments ? std::min(row % kFew, length_ - 1) : 0;
      const auto part = [&](const SourcePtr& array) {
        return array ? slice(array, row * length_, length_ - cut) : nullptr;
      };
      rows.push_back({part(data_.x), part(data_.y)});
    }
    return arrange(problem_, problem_.form(), rows, size * length_);
  }

  void try_size(std::uint64_t size, const PreparedCases& cases, std::vector<Finding>& findings) {
    const std::uint64_t width = info(problem_.result_type()).bytes;
    std::deque<PreparedCase> prepared;
    std::vector<std::vector<std::byte>> bits(cases.size());
    std::vector<std::size_t> takers;
    for (std::uint64_t first = 0; first < kCompared && (first == 0 || !takers.empty());
         first += size) {
      const auto [problem, sources] = batch(first, size);
      for (std::size_t k = 0; first == 0 && k < cases.size(); ++k) {
        const Subject& subject = cases[k]->subject;
        if (findings[k].differs) continue;
        prepared.emplace_back(
            Subject{subject.strategy, subject.params, problem, subject.place, sources.offsets},
            buffer_);
        takers.push_back(k);
      }
      buffer_.load(problem, sources);
      for (std::size_t k = 0; k < takers.size(); ++k) {
        if (!prepared[k].can_run()) continue;
        prepared[k].call(buffer_.first_copy());
        const auto outputs = prepared[k].outputs().first(std::min(size, kCompared) * width);
        bits[takers[k]].insert(bits[takers[k]].end(), outputs.begin(), outputs.end());
      }
    }
    for (const std::size_t k : takers) {
      if (bits[k].empty()) continue;
      if (findings[k].sizes++ == 0) findings[k].bits = bits[k];
      findings[k].differs = findings[k].bits != bits[k];
    }
  }

  InputBuffer& buffer_;
  const Problem& problem_;
  std::uint64_t length_;
  std::uint64_t many_;
  Sources data_;
};

}  // namespace

void measure_batch_invariance(InputBuffer& buffer, const PreparedCases& cases, std::uint64_t seed) {
  if (cases.empty()) return;
  const Subject& subject = cases.front()->subject;
  const Problem& problem = subject.problem;
  if (problem.is_whole() || is_integer(problem.type) || problem.outputs() == 0) return;
  const std::uint64_t length = std::min(Partition(problem, subject.offsets).longest(), kLongestRow);
  try {
    if (length > 0) Batches(buffer, subject, length, seed).measure(cases);
  } catch (const OutOfMemory&) {  // NOLINT(bugprone-empty-catch): the finding stays unknown
  }
}

}  // namespace rb
