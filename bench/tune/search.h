#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/strategy.h"

namespace rb {

// Best-first search of a strategy's parameters. A point is the parameters that are set; its
// neighbours differ from it in one. Points are timed in batches, each with the leaders so far: that
// cancels the machine's drift between batches, and wears down a lead that was only luck.
class Search {
 public:
  // The parameters that there are at a point; empty if it cannot run.
  using Space = std::function<std::optional<std::vector<Parameter>>(const Params& point)>;

  struct Reading {
    Params point;
    std::optional<double> seconds;  // empty unless it was verified
  };

  // `hints` are tried early.
  Search(Space space, const Params& start, const std::vector<Params>& hints);

  // Up to `count` untried points, the most promising first. None is left once all that remain
  // promise to be far slower than the best.
  std::vector<Params> propose(std::size_t count);
  void learn(const std::vector<Reading>& batch);

  // The fastest first.
  [[nodiscard]] std::vector<Params> leaders(std::size_t count) const;

 private:
  using Move = std::tuple<std::string, std::string, std::string>;  // name, from, to

  struct Node {
    Params point;
    std::vector<Parameter> parameters;
    std::size_t parent = 0;
    std::optional<Move> move;
    std::vector<double> log_seconds;  // on the first batch's scale
    bool proposed = false;
    bool expanded = false;
    bool failed = false;

    [[nodiscard]] bool counts() const { return !failed && !log_seconds.empty(); }
    [[nodiscard]] double score() const;
  };

  void offer(Params point, std::size_t parent, std::optional<Move> move);
  void expand(std::size_t index);
  [[nodiscard]] std::vector<std::size_t> ranking() const;
  [[nodiscard]] std::map<Move, double> effects() const;

  Space space_;
  std::vector<Node> nodes_;
  std::set<Params> seen_;  // with every default filled in
};

}  // namespace rb
