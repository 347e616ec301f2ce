// Every operator and type against the oracle, over awkward sizes, strides, offsets and thread
// counts.
#include <algorithm>
#include <limits>
#include <random>

#include "bare_openblas.h"
#include "host_input.h"
#include "inputs/generator.h"
#include "oracle/pattern.h"
#include "oracle/verdict.h"

namespace rb::test {
namespace {

// Around a line, a granule, a piece and a tile of each element size.
const std::vector<Geometry> kGeometries = {{0, 2, 3},    1,          {15, 1, 1},   16,
                                           {33, 3},      {64, 1, 2}, 127,          {129, 1, 3},
                                           {1000, 2, 1}, 4097,       {8192, 1, 1}, {25013, 3, 2}};

template <class Check>
void for_each_problem(const Strategy& subject, const std::vector<Geometry>& geometries,
                      Check check) {
  for (const Operator& op : kOperators) {
    for (const TypeInfo& type : kTypes) {
      for (const Geometry& geometry : geometries) {
        const Problem problem{op.id, type.id, geometry};
        if (is_defined(op.id, type.id) && !subject.refusal(problem, host_device().info(), {})) {
          check(problem);
        }
      }
    }
  }
}

class AgainstOracle : public testing::TestWithParam<const char*> {
 protected:
  static const Strategy& subject() { return strategy(GetParam()); }

  static std::vector<Params> all_shapes() {
    return subject().info().peer ? shapes({1}) : shapes({1, 3});
  }

  // Some versions of OpenBLAS are wrong on some processors. A wrong answer is excused only where
  // the library, called directly on the same memory, is wrong too.
  template <class IsRight>
  static bool is_right_or_excused(const Problem& problem, HostInput& input, const Params& params,
                                  IsRight is_right) {
    return is_right(input.run(subject(), params)) ||
           (subject().info().name == "openblas" && !is_right(bare_openblas(problem, input)));
  }

  static void expect_ok(const Problem& problem, const Sources& sources) {
    const Expected expected = truth(problem, sources);
    HostInput input(problem, sources);
    for (const Params& params : all_shapes()) {
      const auto is_ok = [&](Value got) {
        return judge(problem, *sources.x, expected, got, subject().info().rules).status ==
               Status::ok;
      };
      EXPECT_TRUE(is_right_or_excused(problem, input, params, is_ok))
          << describe(problem, params) << ": " << input.run(subject(), params).text() << " for "
          << expected.value.text();
    }
  }

  void SetUp() override {
    const StrategyInfo& about = subject().info();
    if (about.peer && about.version.empty()) GTEST_SKIP() << about.library << " is not built in";
  }
};

TEST_P(AgainstOracle, LosesNoElementAndReadsNoOther) {
  for_each_problem(subject(), kGeometries, [](const Problem& problem) {
    for (const auto& make_pattern : patterns_for(problem, 1)) {
      const Pattern pattern = make_pattern();
      HostInput input(problem, pattern.sources);
      // The last trials of a long pattern would only repeat the first at other places.
      for (const Trial& trial :
           std::span(pattern.trials).first(std::min<std::size_t>(pattern.trials.size(), 8))) {
        const Value expected = trial.expected;
        for (const Plant& plant : trial.plants) input.replace(plant.index, *plant.elements);
        for (const Params& params : all_shapes()) {
          const auto matches = [&](Value got) { return trial.accepts(got); };
          EXPECT_TRUE(is_right_or_excused(problem, input, params, matches))
              << describe(problem, params) << " on " << trial.description << ": "
              << input.run(subject(), params).text() << " for " << expected.text();
        }
      }
    }
  });
}

TEST_P(AgainstOracle, AgreesWithTheOracleOnGeneratedData) {
  const std::vector<Geometry> few = {{77, 2, 1}, 9001};
  for_each_problem(subject(), few, [](const Problem& problem) {
    for (const auto data : {Distribution::uniform, Distribution::normal, Distribution::wide}) {
      if (!why_not_generated(data, problem)) expect_ok(problem, generate(data, problem, 2));
    }
  });
}

const auto kName = [](const auto& test) { return std::string(test.param); };

INSTANTIATE_TEST_SUITE_P(Host, AgainstOracle,
                         testing::Values("tuned", "compensated", "exact", "std_accumulate",
                                         "std_reduce", "openblas"),
                         kName);

// A background of one or two values, with up to three others dropped in: ties, zeros of both
// signs, infinities and NaN, in every stream and lane.
SourcePtr special_values(const Problem& problem, std::mt19937& random) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  constexpr std::array kValues = {0.0,  -0.0,      1.0,        -1.0, 2.0,
                                  -2.0, kInfinity, -kInfinity, kNan, -kNan};
  const auto any = [&] { return kValues.at(random() % kValues.size()); };
  const std::array background = {any(), any()};
  const std::size_t kinds = 1 + random() % 2;
  std::vector<double> values(problem.n() * (is_complex(problem.type) ? 2 : 1));
  for (double& value : values) value = background.at(random() % kinds);
  for (auto left = random() % 4; left > 0; --left) values[random() % values.size()] = any();

  return source_of_numbers(problem.type, values);
}

class SpecialValues : public AgainstOracle {};

TEST_P(SpecialValues, FollowsTheRulesForTiesZerosInfinitiesAndNan) {
  const std::vector<Geometry> few = {3, {300, 2}, 8500};
  std::mt19937 random(3);
  for_each_problem(subject(), few, [&](const Problem& problem) {
    if (is_integer(problem.type)) return;
    for (int round = 0; round < 20; ++round) {
      expect_ok(problem, {special_values(problem, random),
                          problem.op == Op::dot ? special_values(problem, random) : nullptr});
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Host, SpecialValues, testing::Values("tuned", "compensated", "exact"),
                         kName);

}  // namespace
}  // namespace rb::test
