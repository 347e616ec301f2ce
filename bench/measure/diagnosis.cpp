
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/text.h"
#include "machine/stopwatch.h"
#include "measure/verification.h"
#include "oracle/pattern.h"
#include "user_code/user_reducer.h"

namespace rb {
namespace {

constexpr std::uint64_t kLargestProbe = 1 << 22;
constexpr int kMostRepeats = 12;
constexpr double kRepeatSeconds = 0.5;
constexpr double kSecondsOfTrials = 0.02;

class Diagnoser {
 public:
  Diagnoser(const Subject& subject, std::uint64_t seed, InputBuffer& buffer)
      : subject_(subject), problem_(subject.problem), seed_(seed), buffer_(buffer) {}

  std::string run() {
    PreparedCase original = prepared_at(problem_.n());
    if (!original.can_run()) return "";
    span_ = std::min(span_of(original.outcome), kLargestProbe);
    try_sizes();
    if (wrong_.empty()) {
      return fmt::format(
          "\nsmallest failing size found: n = {}\nevidence: the answer is different on each run: "
          "it was right when tried again, so items race, or it keeps something from call to call",
          problem_.n());
    }

    const Probe& smallest = wrong_.front();
    const Outcome& outcome = smallest.outcome;
    std::string lines = fmt::format("\nsmallest failing size found: n = {}", smallest.n);
    if (outcome.value)
      lines += fmt::format(", expected {}, got {}", *outcome.expected, *outcome.value);
    for (const auto& finding : evidence()) lines += "\nevidence: " + finding;
    return lines;
  }

 private:
  struct Probe {
    std::uint64_t n;
    Outcome outcome;
  };

  PreparedCase prepared_at(std::uint64_t n) { return {subject_.resized(n), buffer_}; }

  // Around one group and a few, whole and not; then upwards until something fails.
  void try_sizes() {
    std::set<std::uint64_t> sizes = {1, 2, 3, 5, 33, span_ - 1, span_, span_ + 1, 2 * span_};
    const std::uint64_t few_groups = 4 * span_;
    sizes.insert({2 * span_ + 1, few_groups, problem_.n()});
    for (std::uint64_t n = 4 * few_groups; n < std::min(problem_.n(), kLargestProbe); n *= 4) {
      sizes.insert(n);
    }
    for (const std::uint64_t n : sizes) {
      if (n > few_groups && !wrong_.empty()) break;
      if (n > problem_.n() &&
          InputLayout(problem_.resized(n)).total_bytes() > 8 * kLargestWatchedInput)
        break;
      PreparedCase prepared = prepared_at(n);
      if (!prepared.can_run() || (n == 0 && problem_.n() > 0)) continue;
      verify_user_code(buffer_, seed_, prepared);
      (prepared.outcome.stands() ? right_ : wrong_).push_back({n, std::move(prepared.outcome)});
    }
  }

  std::vector<std::string> evidence() {
    std::vector<std::string> found;
    const auto is_whole = [&](const Probe& probe) { return probe.n % span_ == 0; };
    const auto is_one_group = [](const Probe& probe) {
      return probe.outcome.notes.contains(kGroupsNote) &&
             probe.outcome.notes.at(kGroupsNote) == "1";
    };
    const bool writes = !wrong_.front().outcome.value;
    if (!writes && differs_between_runs()) {
      found.emplace_back("the answer is different on each run of one input: items race");
    } else if (!writes && reads_beyond()) {
      found.emplace_back("it reads beyond the buffer: what lies past the end changes the answer");
    }
    if (std::ranges::none_of(wrong_, is_whole) && std::ranges::any_of(right_, is_whole) &&
        !is_whole({problem_.n(), {}})) {
      found.push_back(
          fmt::format("only at sizes that are no multiple of the group's {} elements", span_));
    }
    if (std::ranges::none_of(wrong_, is_one_group) && std::ranges::any_of(right_, is_one_group)) {
      found.emplace_back("only with several groups");
    }
    const Outcome& least = wrong_.front().outcome;
    if (least.reason.find("wrote no answer") != std::string::npos &&
        std::ranges::count(least.notes, Notes::value_type(kFinishNote, name_of(Finish::direct))) ==
            0) {
      found.emplace_back(
          "a cell of out was never set; if the kernel leaves its answer in out[0], add --finish "
          "direct");
    }
    return found;
  }

  // A race shows best at a large size.
  bool differs_between_runs() {
    const Problem problem =
        problem_.resized(std::max(wrong_.back().n, std::min(problem_.n(), kLargestProbe)));
    PreparedCase prepared = prepared_at(problem.n());
    if (!prepared.can_run()) return false;
    buffer_.load(problem, patterns_for(problem, seed_).front()().sources);
    const Value first = prepared.call(buffer_.first_copy()).value;
    const Stopwatch stopwatch;
    for (int k = 0; k < kMostRepeats && stopwatch.seconds() < kRepeatSeconds; ++k) {
      if (!same_number(first, prepared.call(buffer_.first_copy()).value)) return true;
    }
    return false;
  }

  bool reads_beyond() {
    const Problem problem = problem_.resized(wrong_.front().n);
    PreparedCase prepared = prepared_at(problem.n());
    const Sources sources = patterns_for(problem, seed_).front()().sources;
    buffer_.load(problem, sources);
    const Value amid_poison = prepared.call(buffer_.first_copy()).value;

    const Problem longer = problem_.resized(problem.n() + 2 * span_);
    buffer_.load(longer, padded(sources, problem.op, longer.n()));
    const Value amid_padding = prepared.call(buffer_.first_copy()).value;
    // What is left in local memory also changes from call to call.
    buffer_.load(problem, sources);
    return !same_number(amid_poison, amid_padding) &&
           same_number(amid_poison, prepared.call(buffer_.first_copy()).value);
  }

  const Subject& subject_;
  const Problem& problem_;
  std::uint64_t seed_;
  InputBuffer& buffer_;
  std::uint64_t span_ = 1;  // the elements of one group
  std::vector<Probe> right_;
  std::vector<Probe> wrong_;  // by rising size
};

// For rows or columns: a few outputs and more than a work-group has items, of lengths around that.
std::string smallest_failing_shape(const Subject& subject, std::uint64_t seed,
                                   InputBuffer& buffer) {
  const Problem& original = subject.problem;
  const bool by_rows = original.form() == Form::rows;
  if (!by_rows && (original.form() != Form::columns || original.width() != original.outputs()))
    return "";
  const std::uint64_t span =
      std::min(span_of(PreparedCase(subject, buffer).outcome), kLargestProbe);
  std::map<std::uint64_t, std::set<Shape>> by_size;
  for (const std::uint64_t outputs : {2UL, span, span + 1, original.outputs()}) {
    for (const std::uint64_t length :
         {2UL, 3UL, 33UL, span, span + 1, 4 * span + 1, original.length()})
      by_size[outputs * length].insert(by_rows ? Shape{outputs, length} : Shape{length, outputs});
  }
  for (const auto& [n, shapes] : by_size) {
    if (n > std::min(original.n(), kLargestProbe)) break;
    for (const Shape& shape : shapes) {
      Problem problem = original;
      problem.geometry = Geometry::along(shape, by_rows ? 1 : 0);
      PreparedCase prepared({subject.strategy, subject.params, problem, subject.place}, buffer);
      if (!prepared.can_run()) continue;
      verify_user_code(buffer, seed, prepared, {kSecondsOfTrials});
      if (prepared.outcome.stands()) continue;
      return fmt::format("\nsmallest failing shape found: {}: {}", shape_text(shape),
                         prepared.outcome.reason);
    }
  }
  return "";
}

}  // namespace

std::string diagnose(const Subject& subject, std::uint64_t seed, InputBuffer& buffer) {
  if (!subject.problem.is_whole()) return smallest_failing_shape(subject, seed, buffer);
  return Diagnoser(subject, seed, buffer).run();
}

}  // namespace rb
