// Values are the nodes of a graph and steps its edges, so the order sought is an Euler path. One
// exists if each value is taken as often as it is written, and each can be reached from the first.
#include "conformance/history.h"

#include <algorithm>

namespace rb {
namespace {

std::optional<Mismatch> find_imbalance(std::uint64_t first, const std::vector<Step>& steps,
                                       std::uint64_t last) {
  std::vector<std::uint64_t> written = {first};
  std::vector<std::uint64_t> taken = {last};
  for (const Step& step : steps) {
    written.push_back(step.left);
    taken.push_back(step.found);
  }
  std::ranges::sort(written);
  std::ranges::sort(taken);
  const auto [a, b] = std::ranges::mismatch(written, taken);
  if (a == written.end()) return std::nullopt;
  const std::uint64_t value = std::min(*a, *b);
  return Mismatch{value, static_cast<std::uint64_t>(std::ranges::count(written, value)),
                  static_cast<std::uint64_t>(std::ranges::count(taken, value))};
}

std::optional<Mismatch> find_unreachable(std::uint64_t first, std::vector<Step> steps) {
  std::ranges::sort(steps, {}, &Step::found);
  std::vector<bool> reached(steps.size());
  for (std::vector<std::uint64_t> pending = {first}; !pending.empty();) {
    const std::uint64_t value = pending.back();
    pending.pop_back();
    auto i = static_cast<std::size_t>(std::ranges::lower_bound(steps, value, {}, &Step::found) -
                                      steps.begin());
    for (; i < steps.size() && steps[i].found == value && !reached[i]; ++i) {
      reached[i] = true;
      pending.push_back(steps[i].left);
    }
  }
  const auto stray = std::find(reached.begin(), reached.end(), false);
  if (stray == reached.end()) return std::nullopt;
  const std::uint64_t value = steps[stray - reached.begin()].found;
  return Mismatch{value, 0,
                  static_cast<std::uint64_t>(std::ranges::count(steps, value, &Step::found))};
}

}  // namespace

std::optional<Mismatch> find_break(std::uint64_t first, std::vector<Step> steps,
                                   std::uint64_t last) {
  if (const auto mismatch = find_imbalance(first, steps, last)) return mismatch;
  return find_unreachable(first, std::move(steps));
}

}  // namespace rb
