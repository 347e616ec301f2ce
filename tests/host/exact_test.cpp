#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "host_input.h"
#include "inputs/generator.h"

namespace rb::test {
namespace {

constexpr std::array kSums = {Op::sum, Op::dot, Op::sumsq, Op::asum};
constexpr std::array kRealTypes = {Type::f16, Type::bf16, Type::f32, Type::f64};

void expect_oracles_bits(const Problem& problem, const Sources& sources) {
  expect_answer("exact", problem, sources, truth(problem, sources).value.text());
}

template <class Real>
class Exact : public testing::Test {
 protected:
  using Limits = std::numeric_limits<Real>;
  using Reals = std::vector<Real>;
  static constexpr Type kType = sizeof(Real) == 4 ? Type::f32 : Type::f64;
  static constexpr Real kUlp = Limits::epsilon();
  static constexpr Real kTiny = Limits::denorm_min();
  static constexpr Real kMax = Limits::max();
  static constexpr Real kInfinity = Limits::infinity();

  // Three times: too short for a tile, side by side in one tile, and in different tiles.
  static void expect(Op op, const Reals& x, const Reals& y, Real answer) {
    const auto padded = [](Reals values) {
      values.resize(1024);
      return values;
    };
    const auto check = [&](const Reals& left, const Reals& right) {
      expect_answer("exact", {op, kType, left.size()},
                    {source_from(kType, left), op == Op::dot ? source_from(kType, right) : nullptr},
                    Value::of(kType, answer).text());
    };
    check(x, y);
    check(padded(x), padded(y));
    check(spread(x, Real{0}), spread(y, Real{0}));
  }

  static void expect_sum(const Reals& x, Real answer) { expect(Op::sum, x, {}, answer); }
};

using RealTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(Exact, RealTypes);

TYPED_TEST(Exact, RoundsTiesToEven) {
  const auto ulp = this->kUlp;
  this->expect_sum({1, ulp / 2}, 1);
  this->expect_sum({1 + ulp, ulp / 2}, 1 + 2 * ulp);
  this->expect_sum({-1 - ulp, -ulp / 2}, -1 - 2 * ulp);
  this->expect_sum({2 - ulp, ulp / 2}, 2);
}

TYPED_TEST(Exact, HeedsStickyBitsFarBelow) {
  const auto ulp = this->kUlp;
  const auto tiny = this->kTiny;
  this->expect_sum({1, ulp / 2, tiny}, 1 + ulp);
  this->expect_sum({1 + ulp, ulp / 2, -tiny}, 1 + ulp);
  this->expect(Op::dot, {1, ulp / 2, tiny}, {1, 1, tiny}, 1 + ulp);
}

TYPED_TEST(Exact, CancelsOverTheWholeRange) {
  const auto max = this->kMax;
  this->expect_sum({max, this->kTiny, -max}, this->kTiny);
  this->expect_sum({max, max, -max}, max);
  this->expect(Op::dot, {max, 1, max}, {max, 3, -max}, 3);
  this->expect(Op::dot, {1 + this->kUlp, 1}, {1 - this->kUlp, -1}, -this->kUlp * this->kUlp);
}

TYPED_TEST(Exact, ZeroIsPositive) {
  this->expect_sum({-0.0, -0.0}, 0);
  this->expect_sum({-1, 1}, 0);
  this->expect_sum({}, 0);
}

TYPED_TEST(Exact, RoundsSubnormalResultsOnce) {
  const auto tiny = this->kTiny;
  const auto least_normal = TestFixture::Limits::min();
  this->expect_sum({least_normal, -tiny}, least_normal - tiny);
  this->expect(Op::dot, {tiny}, {0.5}, 0);
  this->expect(Op::dot, {tiny}, {1.5}, 2 * tiny);
  this->expect(Op::dot, {tiny, tiny}, {0.5, tiny}, tiny);
  this->expect(Op::dot, {tiny}, {-0.25}, -0.0);
}

TYPED_TEST(Exact, OverflowsOnlyIfTheResultDoes) {
  const auto max = this->kMax;
  const auto half_ulp = (max - std::nextafter(max, TypeParam{0})) / 2;
  this->expect_sum({max, half_ulp}, this->kInfinity);
  this->expect_sum({-max, -half_ulp}, -this->kInfinity);
  this->expect_sum({max, half_ulp, -this->kTiny}, max);
}

TYPED_TEST(Exact, FollowsIeeeForInfinitiesAndNan) {
  const auto infinity = this->kInfinity;
  const auto nan = TestFixture::Limits::quiet_NaN();
  this->expect_sum({-infinity, this->kMax, this->kMax}, -infinity);
  this->expect_sum({infinity, -infinity}, nan);
  this->expect_sum({infinity, nan}, nan);
  this->expect(Op::asum, {infinity, -infinity}, {}, infinity);
  this->expect(Op::dot, {infinity}, {0}, nan);
  this->expect(Op::dot, {infinity}, {-this->kTiny}, -infinity);
}

// Each run of ones in the long accumulator ends in a carry through all of its words.
TYPED_TEST(Exact, CarriesAcrossTheWholeRange) {
  using Limits = typename TestFixture::Limits;
  std::vector<TypeParam> x;
  for (TypeParam power = this->kTiny; power < Limits::max() / 4; power *= 2) x.push_back(power);
  const TypeParam answer = 2 * x.back();
  x.push_back(this->kTiny);
  x.push_back(-answer);
  expect_answer("exact", Op::sum, this->kType, x, "0");
}

// More full mantissas of one sign and exponent than a bin holds between flushes.
TYPED_TEST(Exact, FlushesBinsBeforeTheyOverflow) {
  const std::vector<TypeParam> x((1 << 22) + (1 << 12), 2 - this->kUlp);
  const Sources sources{source_from(this->kType, x)};
  for (const Op op : {Op::sum, Op::sumsq}) {
    expect_oracles_bits({op, this->kType, x.size()}, sources);
  }
}

// Exponents in windows from narrow to the whole range, so that each path takes some tiles and
// fails on others.
TYPED_TEST(Exact, AnyOrderGivesTheOraclesBits) {
  using Limits = typename TestFixture::Limits;
  std::mt19937_64 random(5);
  constexpr int kLeast = Limits::min_exponent - Limits::digits;
  constexpr int kRange = Limits::max_exponent - kLeast;
  for (int round = 0; round < 60; ++round) {
    const int window = std::min(1 << (round % 12), kRange - 1);
    const int low = kLeast + static_cast<int>(random() % (kRange - window));
    const auto draw = [&] {
      std::vector<TypeParam> values(10'000);
      for (auto& value : values) {
        value = std::ldexp(std::uniform_real_distribution<TypeParam>(-1, 1)(random),
                           low + static_cast<int>(random() % window));
      }
      return values;
    };
    auto x = draw();
    auto y = draw();
    // The second half all but cancels the first, which brings the lowest bits into the answer.
    for (std::size_t i = 1; i < x.size() / 2; ++i) {
      x[x.size() - i] = -x[i];
      y[y.size() - i] = y[i];
    }
    x[0] = x[x.size() / 2] = 0;
    x[1] = std::nextafter(x[1], TypeParam{0});
    const Type type = this->kType;
    expect_oracles_bits({Op::dot, type, x.size()}, {source_from(type, x), source_from(type, y)});
    const std::string sum = truth({Op::sum, type, x.size()}, {source_from(type, x)}).value.text();
    expect_answer("exact", Op::sum, type, x, sum);
    std::shuffle(x.begin(), x.end(), random);
    expect_answer("exact", Op::sum, type, x, sum);
  }
}

TEST(ExactSum, MatchesTheOracleOnEveryGenerator) {
  for (const Op op : kSums) {
    for (const Type type : kRealTypes) {
      const Problem problem{op, type, {100'003, 1, 1}};
      for (const Generator& data : kGenerators) {
        if (why_not_generated(data.id, problem)) continue;
        SCOPED_TRACE(data.name);
        expect_oracles_bits(problem, generate(data.id, problem, 4));
      }
    }
  }
}

TEST(ExactSum, TakesEveryFiniteHalf) {
  for (const auto& [type, infinity] : {std::pair{Type::f16, 0x7c00}, {Type::bf16, 0x7f80}}) {
    for (int first = 0; first < infinity; first += 128) {
      std::vector<std::uint16_t> x(128);
      for (int i = 0; i < 128; ++i) x[i] = static_cast<std::uint16_t>(first + i);
      expect_oracles_bits({Op::sum, type, x.size()}, {source_from(type, x)});
    }
  }
}

}  // namespace
}  // namespace rb::test
