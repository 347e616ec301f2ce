#include "tune/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "machine/statistics.h"

namespace rb {
namespace {

// In natural logarithms of a time.
constexpr double kHopeless = 0.4;
constexpr double kHopeForAnUntriedMove = -0.1;
constexpr double kCostOfAFailedMove = 0.3;
constexpr std::size_t kMostParents = 12;

std::string value_at(const Params& point, const Parameter& parameter) {
  const auto set = point.find(parameter.name);
  return set == point.end() ? parameter.default_value : set->second;
}

}  // namespace

double Search::Node::score() const { return *median(log_seconds); }

Search::Search(Space space, const Params& start, const std::vector<Params>& hints)
    : space_(std::move(space)) {
  offer(start, 0, std::nullopt);
  for (const Params& hint : hints) offer(hint, 0, std::nullopt);
}

void Search::offer(Params point, std::size_t parent, std::optional<Move> move) {
  auto parameters = space_(point);
  if (!parameters) return;
  // One choice may take away other parameters.
  std::erase_if(point, [&](const auto& set) {
    return std::ranges::count(*parameters, set.first, &Parameter::name) == 0;
  });
  Params whole;
  for (const Parameter& parameter : *parameters) whole[parameter.name] = value_at(point, parameter);
  if (!seen_.insert(whole).second) return;
  nodes_.push_back({std::move(point), std::move(*parameters), parent, std::move(move)});
}

void Search::expand(std::size_t index) {
  if (std::exchange(nodes_[index].expanded, true)) return;
  const Node node = nodes_[index];  // offer() may move it
  // The parameters take turns, so that a search that is cut short has tried each of them.
  std::multimap<std::size_t, Move> by_turn;
  for (const Parameter& parameter : node.parameters) {
    const std::string from = value_at(node.point, parameter);
    std::size_t turn = 0;
    for (const std::string& to : parameter.candidates) {
      if (to != from) by_turn.emplace(turn++, Move{parameter.name, from, to});
    }
  }
  for (const auto& [turn, move] : by_turn) {
    const auto& [name, from, to] = move;
    Params point = node.point;
    point[name] = to;
    offer(std::move(point), index, move);
  }
}

std::vector<std::size_t> Search::ranking() const {
  std::vector<std::size_t> order;
  for (std::size_t k = 0; k < nodes_.size(); ++k) {
    if (nodes_[k].counts()) order.push_back(k);
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t k) { return nodes_[k].score(); });
  return order;
}

// What each move has done to the time so far.
std::map<Search::Move, double> Search::effects() const {
  std::map<Move, std::vector<double>> seen;
  for (const Node& node : nodes_) {
    const Node& parent = nodes_[node.parent];
    if (!node.move || !parent.counts()) continue;
    if (node.failed) seen[*node.move].push_back(kCostOfAFailedMove);
    if (!node.counts()) continue;
    const auto& [name, from, to] = *node.move;
    seen[{name, from, to}].push_back(node.score() - parent.score());
    seen[{name, to, from}].push_back(parent.score() - node.score());
  }
  std::map<Move, double> typical;
  for (const auto& [move, changes] : seen) typical[move] = *median(changes);
  return typical;
}

std::vector<Params> Search::propose(std::size_t count) {
  const auto order = ranking();
  // With nothing verified, the start is the only place to go on from.
  if (order.empty() && !nodes_.empty() && nodes_[0].proposed) expand(0);
  std::size_t parents = 0;
  for (const std::size_t index : order) {
    if (!nodes_[index].expanded && parents++ < kMostParents) expand(index);
  }

  const auto known = effects();
  const double best = order.empty() ? 0 : nodes_[order.front()].score();
  std::vector<std::pair<double, std::size_t>> promises;
  for (std::size_t k = 0; k < nodes_.size(); ++k) {
    const Node& node = nodes_[k];
    if (node.proposed) continue;
    double promise = -kHopeless;
    if (node.move) {
      const Node& parent = nodes_[node.parent];
      const auto effect = known.find(*node.move);
      promise = (parent.counts() ? parent.score() - best : 0) +
                (effect == known.end() ? kHopeForAnUntriedMove : effect->second);
    }
    if (promise < kHopeless) promises.emplace_back(promise, k);
  }
  std::ranges::sort(promises);

  std::vector<Params> points;
  std::set<Move> moves;  // one trial of a move says enough for one batch
  for (const auto& [promise, index] : promises) {
    Node& node = nodes_[index];
    if (points.size() == count || (node.move && !moves.insert(*node.move).second)) continue;
    node.proposed = true;
    points.push_back(node.point);
  }
  return points;
}

void Search::learn(const std::vector<Reading>& batch) {
  const auto node_of = [&](const Reading& reading) -> Node& {
    return *std::ranges::find(nodes_, reading.point, &Node::point);
  };
  std::vector<double> drifts;
  for (const Reading& reading : batch) {
    const Node& node = node_of(reading);
    if (node.counts() && reading.seconds)
      drifts.push_back(std::log(*reading.seconds) - node.score());
  }
  const double drift = median(drifts).value_or(0);
  for (const Reading& reading : batch) {
    Node& node = node_of(reading);
    node.failed = node.failed || !reading.seconds;
    if (reading.seconds) node.log_seconds.push_back(std::log(*reading.seconds) - drift);
  }
}

std::vector<Params> Search::leaders(std::size_t count) const {
  std::vector<Params> points;
  for (const std::size_t index : ranking()) {
    if (points.size() < count) points.push_back(nodes_[index].point);
  }
  return points;
}

}  // namespace rb
