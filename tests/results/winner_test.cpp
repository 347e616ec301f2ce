#include "results/winner.h"

#include <gtest/gtest.h>

namespace rb {
namespace {

// Its five repetitions are spread evenly over `spread` to either side.
Record timed(const std::string& strategy, double seconds, double ulps = 3, double spread = 0,
             std::uint64_t n = 100) {
  Record record{{.device = "host", .n = n},
                {.strategy = strategy},
                {.ulp_error = ulps, .relative_error = ulps * 1e-7, .seconds = seconds}};
  for (const double step : {-1.0, -0.5, 0.0, 0.5, 1.0})
    record.outcome.repetitions.push_back({1, seconds * (1 + spread * step)});
  return record;
}

std::string winner(const std::vector<Record>& records, WinnerRule rule = {}) {
  const Series series = series_of(records, rule).at(0);
  const Record* best = series.winner(series.sizes.front());
  return best == nullptr ? "" : best->spec.strategy;
}

TEST(Winner, AGapThatNoiseExplainsGoesToTheMoreAccurate) {
  EXPECT_EQ(winner({timed("fast", 1), timed("fine", 1.1, 1)}), "fast");
  EXPECT_EQ(winner({timed("fast", 1), timed("fine", 1.01, 1)}), "fine");
  EXPECT_EQ(winner({timed("fast", 1, 3, 0.1), timed("fine", 1.1, 1, 0.1)}), "fine");
  EXPECT_EQ(winner({timed("fast", 1, 3, 0.9), timed("fine", 1.3, 1, 0.9)}), "fast");
  EXPECT_EQ(winner({timed("lucky", 1, 0), timed("exact", 1.01, 0.4)}), "exact");
}

TEST(Winner, ATieAmongSeveralOutputsGoesByTheErrorOfAll) {
  std::vector records = {timed("lucky", 1, 5), timed("fine", 1.01, 2)};
  records[1].outcome.ulp_error = 1000;
  EXPECT_EQ(winner(records), "lucky");
  for (Record& record : records) record.workload.axis = 0;
  EXPECT_EQ(winner(records), "fine");
}

TEST(Winner, HasThreeDigitsOrTheMostReachedOrThoseAskedFor) {
  const std::vector records = {timed("one", 1, 5e5), timed("two", 2, 5e4), timed("four", 3, 500),
                               timed("six", 4, 5)};
  EXPECT_EQ(winner(records), "four");
  EXPECT_EQ(winner({records[0], records[1]}), "two");
  EXPECT_EQ(winner(records, {.digits = 0}), "one");
  EXPECT_EQ(winner(records, {.digits = 5}), "six");
  EXPECT_EQ(winner(records, {.digits = 7}), "");
}

TEST(Winner, IsNotTooFastToBeTrueNorWrongElsewhereNorTimedUnderLoad) {
  std::vector records = {timed("fast", 1), timed("slow", 2), timed("fast", 1, 3, 0, 200)};
  records[0].outcome.ceiling_fraction = 3;
  EXPECT_EQ(winner(records), "slow");
  for (Record& record : records) record.workload.cold = false;
  EXPECT_EQ(winner(records), "fast");
  records[2].outcome.drop(Status::wrong, "", Reason::pattern);
  EXPECT_EQ(winner(records), "slow");
  records[1].outcome.disturbed = true;
  EXPECT_EQ(winner(records), "");
}

TEST(Series, HoldsTheSizesOfOneGeometry) {
  std::vector<Record> records;
  for (const Shape& shape : {Shape{2, 8}, {4, 8}, {4, 16}, {2, 16}}) {
    Workload& workload = records.emplace_back(timed("tuned", 1, 3, 0, elements_in(shape))).workload;
    workload.shape = shape;
    workload.axis = 1;
  }
  for (const std::uint64_t n : {100, 200}) {
    records.emplace_back(timed("tuned", 1, 3, 0, n)).workload.segments = {.generator = "power_law",
                                                                          .count = n / 8};
  }
  std::vector<std::size_t> sizes;
  for (const Series& series : series_of(records, {})) sizes.push_back(series.sizes.size());
  EXPECT_EQ(sizes, (std::vector<std::size_t>{2, 1, 1, 2}));
}

}  // namespace
}  // namespace rb
