#include "tune/search.h"

#include <gtest/gtest.h>

#include <cmath>

namespace rb {
namespace {

const std::vector<std::string> kValues = {"0", "1", "2", "3", "4", "5"};

int value(const Params& point, const std::string& name) {
  return point.contains(name) ? std::stoi(point.at(name)) : 0;
}

std::optional<std::vector<Parameter>> space(const Params& point) {
  if (value(point, "A") == 5) return std::nullopt;
  return {{{"A", "0", kValues}, {"B", "0", kValues}, {"C", "0", kValues}, {"D", "0", kValues}}};
}

// The best B depends on A, and D = 1 would be fastest if it were right.
std::optional<double> seconds(const Params& point) {
  if (value(point, "D") == 1) return std::nullopt;
  const int a = value(point, "A");
  return 10 + 2 * std::abs(a - 3) + std::abs(value(point, "B") - a) +
         std::abs(value(point, "C") - 4) + std::abs(value(point, "D") - 1.25);
}

TEST(Search, FindsTheBestOfAThousandPointsWhileTheMachineDrifts) {
  Search search(space, {}, {});
  std::set<Params> tried;
  for (int round = 0; round < 8; ++round) {
    auto points = search.propose(16);
    for (const Params& point : points) {
      EXPECT_TRUE(tried.insert(point).second);
      EXPECT_NE(value(point, "A"), 5);
    }
    for (const Params& anchor : search.leaders(2)) points.push_back(anchor);
    std::vector<Search::Reading> batch;
    for (const Params& point : points) {
      batch.push_back({point, seconds(point)});
      if (batch.back().seconds) *batch.back().seconds *= 1 + round;
    }
    search.learn(batch);
  }
  const Params best = {{"A", "3"}, {"B", "3"}, {"C", "4"}, {"D", "2"}};
  EXPECT_EQ(search.leaders(1), std::vector{best});
}

TEST(Search, AFewTrialsTouchEveryParameter) {
  Search search(space, {}, {});
  search.learn({{search.propose(1).at(0), 1.0}});
  std::set<std::string> moved;
  for (const Params& point : search.propose(4)) moved.insert(point.begin()->first);
  EXPECT_EQ(moved.size(), 4);
}

TEST(Search, ALeaderThatFailsOnceIsOut) {
  Search search(space, {}, {});
  search.learn({{search.propose(1).at(0), 1.0}});
  ASSERT_EQ(search.leaders(1).size(), 1);
  search.learn({{Params{}, std::nullopt}});
  EXPECT_TRUE(search.leaders(1).empty());
}

}  // namespace
}  // namespace rb
