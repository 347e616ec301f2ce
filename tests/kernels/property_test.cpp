// Seeded draws of operator, type, size, stride, offset and parameters, against the oracle.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <random>

#include "core/machine.h"
#include "core/text.h"
#include "inputs/generator.h"
#include "inputs/scalar.h"
#include "oracle/pattern.h"
#include "rig.h"

namespace rb::test {
namespace {

class Property : public OnBackend {
 protected:
  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }

  template <class Items>
  auto one_of(const Items& items) {
    return items[below(items.size())];
  }

  // One choice can bring further parameters, so they are drawn one at a time.
  Params draw_params(const Strategy& strategy, const Problem& problem) {
    Params params;
    for (bool drew = true; drew;) {
      drew = false;
      for (const Parameter& parameter : strategy.parameters(problem, rig->info(), params)) {
        if (drew || params.contains(parameter.name)) continue;
        const bool odd_size = parameter.name == "GROUP_SIZE" && below(3) == 0;
        params[parameter.name] =
            odd_size ? std::to_string(1 + below(100)) : one_of(parameter.candidates);
        drew = true;
      }
    }
    return params;
  }

  // Compiling is the cost, so each program meets several shapes.
  void try_one_program(const Strategy& strategy) {
    Problem problem;
    Params params;
    do {
      problem = {one_of(kOperators).id, one_of(kTypes).id};
      if (is_defined(problem.op, problem.type)) params = draw_params(strategy, problem);
    } while (!is_defined(problem.op, problem.type) ||
             strategy.refusal(problem, rig->info(), params));

    for (int shape = 0; shape < 6; ++shape) {
      const std::uint64_t n = below(std::uint64_t{8} << (3 * shape));
      const auto stride = static_cast<std::int64_t>(below(3) == 0 ? 2 + below(6) : 1);
      problem.geometry = {n, stride, below(9)};
      Distribution data = one_of(kGenerators).id;
      if (why_not_generated(data, problem)) data = Distribution::uniform;
      const Outcome outcome =
          rig->reduce(strategy, problem, generate(data, problem, random_()), params, true);
      EXPECT_TRUE(outcome.stands() || outcome.status == Status::skipped)
          << fmt::format("{} {} {} n {} stride {} offset {} {}: {}", strategy.info().name,
                         info(problem.op).name, info(problem.type).name, problem.n(),
                         problem.stride(), problem.offset(), params, outcome.reason);
      verified += outcome.stands() ? 1 : 0;
    }
  }

  int verified = 0;

 private:
  std::mt19937_64 random_{
      parse_number<std::uint64_t>(environment("REDUCEBENCH_TEST_SEED").value_or("")).value_or(1)};
};

TEST_P(Property, EveryStrategyAgreesWithTheOracle) {
  for (const auto& strategy : rig->strategies()) {
    const std::string& name = strategy->info().name;
    const int programs = name == "tuned" ? 16 : name == "exact" || name == "tree" ? 6 : 3;
    verified = 0;
    for (int program = 0; program < programs; ++program) try_one_program(*strategy);
    EXPECT_GE(verified, 3 * programs) << name << " skipped most of its draws";
  }
}

TEST_P(Property, EveryStepOfTheLadderIsRight) {
  const StrategyPtr tree = rig->strategy("tree");
  if (!tree) GTEST_SKIP() << "the host has no tree";
  const Problem problem{Op::sum, Type::i32, 10'007};
  for (const char* step : {"interleaved", "sequential", "first_add", "unrolled", "cascade"}) {
    const Outcome outcome =
        rig->reduce(*tree, problem, generate(Distribution::sequence, problem, 1),
                    {{"LADDER", step}, {"GROUP_SIZE", "48"}}, true);
    EXPECT_EQ(outcome.status, Status::ok) << step << ": " << outcome.reason;
    EXPECT_EQ(outcome.value, "50075028") << step;
  }
}

// Equal-signed terms with every mantissa bit set fill each bin, lane and digit to its bound.
TEST_P(Property, ExactSurvivesTheFullestAccumulators) {
  const auto try_type = [&](Op op, Type type, const SourcePtr& x) {
    for (const char* shape : {"chunks", "grid"}) {
      if (!rig->info().is_cpu() && shape == std::string("chunks")) continue;
      const Params params = {{"SHAPE", shape}, {"GROUPS_PER_UNIT", "1"}, {"GROUP_SIZE", "64"}};
      const Outcome outcome = rig->reduce(*rig->strategy("exact"), {op, type, x->size()},
                                          {x, op == Op::dot ? x : nullptr}, params);
      EXPECT_EQ(outcome.status, Status::ok) << shape << ": " << outcome.reason;
    }
  };
  // Sizes far apart in turn keep the fast paths from taking the load.
  std::vector<float> floats(1 << 21, 0x1.fffffep0F);
  std::vector<double> doubles(1 << 21, -0x1.fffffffffffffp0);
  for (std::size_t i = 0; i < floats.size(); i += 997) floats[i] = 0x1.fffffep-15F;
  for (std::size_t i = 1; i < doubles.size(); i += 2) {
    doubles[i] = std::ldexp(doubles[i], -static_cast<int>(1 + i / 2 % 3) * 150);
  }
  try_type(Op::sum, Type::f32, source_from(Type::f32, floats));
  try_type(Op::dot, Type::f32, source_from(Type::f32, floats));
  try_type(Op::sum, Type::f64, source_from(Type::f64, doubles));
  try_type(Op::dot, Type::f64, source_from(Type::f64, doubles));
}

// The large terms cancel, so the answer is the small one, whose last bit a full lane could lose.
TEST_P(Property, ExactKeepsASmallTermAtEverySpread) {
  constexpr std::size_t kHalf = 8192;
  for (const Type type : {Type::f16, Type::bf16, Type::f32}) {
    const double full = 2 - std::ldexp(1.0, -format_of(type).fraction_bits);
    const double large = std::ldexp(full, 15);
    for (int spread = 10; spread < (type == Type::f16 ? 30 : 50); ++spread) {
      std::vector<double> numbers(kHalf, large);
      numbers.resize(2 * kHalf, -large);
      numbers[kHalf - 1] = std::ldexp(large, -spread);
      numbers.back() = 0;
      const Outcome outcome = rig->reduce(*rig->strategy("exact"), {Op::sum, type, numbers.size()},
                                          {source_of_numbers(type, numbers)});
      EXPECT_EQ(outcome.status, Status::ok)
          << info(type).name << ", " << spread << ": " << outcome.reason;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, Property,
                         testing::Values(Backend::host, Backend::opencl, Backend::cuda),
                         backend_name);

}  // namespace
}  // namespace rb::test
