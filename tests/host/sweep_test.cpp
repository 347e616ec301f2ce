// Every operator and type against the oracle, over awkward sizes, layouts and thread counts.
#include <algorithm>
#include <limits>
#include <random>

#include "bench.h"
#include "data/generator.h"
#include "oracle/pattern.h"
#include "oracle/verdict.h"

namespace rb::test {
namespace {

struct Layout {
  std::uint64_t n;
  std::uint64_t stride = 1;
  std::uint64_t offset = 0;
};

// Around a line, a granule, a piece and a tile of each element size.
constexpr auto kLayouts = std::to_array<Layout>({{0, 2, 3},
                                                 {1},
                                                 {15, 1, 1},
                                                 {16},
                                                 {33, 3},
                                                 {64, 1, 2},
                                                 {127},
                                                 {129, 1, 3},
                                                 {1000, 2, 1},
                                                 {4097},
                                                 {8192, 1, 1},
                                                 {25013, 3, 2}});

// The library's own fault, which docs/peers.md describes.
bool is_known_wrong(const Strategy& subject, const Problem& problem) {
  return subject.info().name == "openblas" && subject.info().version == "0.3.26" &&
         problem.op == Op::sum && problem.type == Type::f32;
}

template <class Check>
void for_each_problem(const Strategy& subject, std::span<const Layout> layouts, Check check) {
  for (const Operator& op : kOperators) {
    for (const TypeInfo& type : kTypes) {
      for (const Layout& layout : layouts) {
        const Problem problem{op.id, type.id, layout.n, layout.stride, layout.offset};
        if (is_known_wrong(subject, problem)) continue;
        if (is_defined(op.id, type.id) && !subject.refusal(problem, host_device().info(), {})) {
          check(problem);
        }
      }
    }
  }
}

class Sweep : public testing::TestWithParam<const char*> {
 protected:
  static const Strategy& subject() { return strategy(GetParam()); }

  static std::vector<Params> all_shapes() {
    return subject().info().peer ? shapes({1}) : shapes({1, 3});
  }

  static void expect_ok(const Problem& problem, const Sources& sources) {
    const Expected expected = truth(problem, sources);
    Bench bench(problem, sources);
    for (const Params& params : all_shapes()) {
      const Verdict verdict = judge(problem, *sources.x, expected, bench.run(subject(), params),
                                    subject().info().rules);
      EXPECT_EQ(verdict.status, Status::ok) << describe(problem, params) << ": " << verdict.reason;
    }
  }

  void SetUp() override {
    const StrategyInfo& about = subject().info();
    if (about.peer && about.version.empty()) GTEST_SKIP() << about.library << " is not built in";
  }
};

TEST_P(Sweep, LosesNoElementAndReadsNoOther) {
  for_each_problem(subject(), kLayouts, [](const Problem& problem) {
    for (const Pattern& pattern : patterns_for(problem, 1)) {
      Bench bench(problem, pattern.sources);
      for (const Trial& trial : pattern.trials) {
        const Value expected =
            trial.expected ? *trial.expected : truth(problem, pattern.sources).value;
        std::vector<Plant> undo;
        for (const Plant& plant : trial.plants) {
          undo.insert(undo.begin(), {plant.index, bench.replace(plant.index, plant.element)});
        }
        for (const Params& params : all_shapes()) {
          const Value got = bench.run(subject(), params);
          EXPECT_TRUE(matches_pattern(problem, expected, got))
              << describe(problem, params) << " on " << trial.description << ": " << got.text()
              << " for " << expected.text();
        }
        for (const Plant& plant : undo) bench.replace(plant.index, plant.element);
      }
    }
  });
}

TEST_P(Sweep, AgreesWithTheOracleOnGeneratedData) {
  constexpr auto kFew = std::to_array<Layout>({{77, 2, 1}, {9001}});
  for_each_problem(subject(), kFew, [](const Problem& problem) {
    for (const auto data : {Distribution::uniform, Distribution::normal, Distribution::wide}) {
      if (!why_not_generated(data, problem)) expect_ok(problem, generate(data, problem, 2));
    }
  });
}

const auto kName = [](const auto& test) { return std::string(test.param); };

INSTANTIATE_TEST_SUITE_P(Host, Sweep,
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
  std::vector<double> values(problem.n * (is_complex(problem.type) ? 2 : 1));
  for (double& value : values) value = background.at(random() % kinds);
  for (auto left = random() % 4; left > 0; --left) values[random() % values.size()] = any();

  const auto stored_with = [&](auto narrow) {
    std::vector<decltype(narrow(0.0))> stored(values.size());
    std::ranges::transform(values, stored.begin(), narrow);
    return source_from(problem.type, stored);
  };
  if (problem.type == Type::f16) return stored_with(to_f16);
  if (problem.type == Type::bf16) return stored_with(to_bf16);
  if (info(problem.type).arithmetic == Type::f64) return source_from(problem.type, values);
  return stored_with([](double value) { return static_cast<float>(value); });
}

class SpecialSweep : public Sweep {};

TEST_P(SpecialSweep, FollowsTheRulesForTiesZerosInfinitiesAndNan) {
  constexpr auto kFew = std::to_array<Layout>({{3}, {300, 2}, {8500}});
  std::mt19937 random(3);
  for_each_problem(subject(), kFew, [&](const Problem& problem) {
    if (is_integer(problem.type)) return;
    for (int round = 0; round < 20; ++round) {
      expect_ok(problem, {special_values(problem, random),
                          problem.op == Op::dot ? special_values(problem, random) : nullptr});
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Host, SpecialSweep, testing::Values("tuned", "compensated", "exact"),
                         kName);

}  // namespace
}  // namespace rb::test
