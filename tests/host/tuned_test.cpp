// Faults that reduction libraries have shipped, in the scalar loop and in the vector loop.
#include <cmath>
#include <limits>
#include <numeric>

#include "host_input.h"
#include "inputs/generator.h"

namespace rb::test {
namespace {

using Floats = std::vector<float>;
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

void expect_f32(Op op, const Floats& x, const std::string& text) {
  expect_answer("tuned", op, Type::f32, x, text);
}

// Alone, and again among elements that change nothing.
void expect_f32_anywhere(Op op, const Floats& x, float filler, const std::string& text) {
  expect_f32(op, x, text);
  expect_f32(op, spread(x, filler), text);
}

TEST(Tuned, SumsEveryElementOnce) {
  std::vector<std::int32_t> hundred(100);
  std::iota(hundred.begin(), hundred.end(), 1);
  expect_answer("tuned", Op::dot, Type::i32, hundred, "338350");
  expect_answer("tuned", Op::sum, Type::i32, std::vector<std::int32_t>(65536, 1), "65536");
  expect_f32(Op::dot, Floats(1 << 20, 1), "1048576");
  expect_f32(Op::sum, Floats(4097, 1), "4097");
  expect_f32(Op::sum, {1.5, 1.5}, "3");
  expect_f32(Op::sum, {}, "0");
}

TEST(Tuned, TotalDoesNotStallAt2To24) { expect_f32(Op::sum, Floats(20'000'000, 1), "20000000"); }

TEST(Tuned, LongF32SumIsWithinOneUlp) {
  const Problem problem{Op::sum, Type::f32, 1 << 22};
  const Sources sources = generate(Distribution::uniform, problem, 1);
  const auto exact = static_cast<double>(truth(problem, sources).value.bits);
  HostInput input(problem, sources);
  for (const Params& params : shapes({1, 2})) {
    EXPECT_NEAR(static_cast<double>(input.run(strategy("tuned"), params).bits), exact, 1);
  }
}

TEST(Tuned, ExtremesStartFromTheirIdentity) {
  expect_f32_anywhere(Op::max, {-3, -1}, -5, "-1");
  expect_f32_anywhere(Op::min, {9, 8}, 10, "8");
  expect_f32(Op::min, Floats(1000, kInfinity), "inf");
  expect_f32(Op::argmax, Floats(1000, -kInfinity), "0");
  expect_f32(Op::iamax, Floats(1000, 0), "1");
  expect_f32(Op::iamax, spread(Floats{1e-42F}, 0.0F), "5004");
  expect_f32(Op::iamax, {}, "0");
  expect_f32(Op::argmin, {}, "-1");
}

TEST(Tuned, OrdersZerosAndKeepsNan) {
  expect_f32_anywhere(Op::max, {-0.0F, -1}, -2, "-0");
  expect_f32_anywhere(Op::max, {-0.0F, 0}, -0.0F, "0");
  expect_f32_anywhere(Op::min, {0, -0.0F}, 0, "-0");
  expect_f32_anywhere(Op::max, {1, kNan, 2}, 0, "nan");
  expect_f32(Op::iamax, spread(Floats{5, kNan, kInfinity, kNan}, 0.0F), "10007");
  expect_f32(Op::iamax_last, spread(Floats{5, kNan, kInfinity, kNan}, 0.0F), "10007");
}

TEST(Tuned, BreaksTiesByPosition) {
  Floats cycle(2000);
  for (std::size_t i = 0; i < cycle.size(); ++i) cycle[i] = static_cast<float>(i % 3);
  expect_f32(Op::argmax, cycle, "2");
  expect_f32(Op::iamax, spread(Floats{1, -4, 4, 2}, 0.0F), "10007");
  expect_f32(Op::iamax_last, spread(Floats{1, -4, 4, 2}, 0.0F), "15010");
}

TEST(Tuned, ComplexMagnitudeTakesBothParts) {
  using Pair = Complex<float>;
  expect_answer("tuned", Op::iamax, Type::c64, spread<Pair>({{2, 0}, {1, 5}}, {}), "10007");
}

TEST(Tuned, NormNeitherOverflowsNorUnderflows) {
  expect_f32_anywhere(Op::nrm2, {0x1p70F, 1, 1}, 0, Value::of(Type::f32, 0x1p70F).text());
  expect_f32_anywhere(Op::nrm2, {-kInfinity, 0}, 0, "inf");
  expect_f32_anywhere(Op::nrm2, {kInfinity, kNan}, 0, "nan");
  expect_f32(Op::nrm2, Floats(1000, 3e38F), "inf");
  for (int exponent = -149; exponent <= 125; ++exponent) {
    const float unit = std::ldexp(1.0F, exponent);
    expect_f32_anywhere(Op::nrm2, {3 * unit, 4 * unit}, 0, Value::of(Type::f32, 5 * unit).text());
  }
  for (int exponent = -1074; exponent <= 1021; exponent += 5) {
    const double unit = std::ldexp(1.0, exponent);
    expect_answer("tuned", Op::nrm2, Type::f64, spread<double>({3 * unit, 4 * unit}, 0),
                  Value::of(Type::f64, 5 * unit).text());
  }
}

TEST(Compensated, KeepsWhatAPlainSumDrops) {
  Floats floats(1 + (1 << 20), 0x1p-30F);
  floats.front() = 1;
  expect_answer("compensated", Op::sum, Type::f32, floats, "1.0009766");

  std::vector<double> doubles(1 + (1 << 16), 0x1p-60);
  doubles.front() = 1;
  expect_answer("compensated", Op::sum, Type::f64, doubles,
                Value::of(Type::f64, 1 + 0x1p-44).text());
}

TEST(Compensated, KeepsTheLowBitsOfProducts) {
  const auto x = source_from(Type::f64, spread<double>({1 + 0x1p-30, 1}, 0));
  const auto y = source_from(Type::f64, spread<double>({1 - 0x1p-30, -1}, 0));
  expect_answer("compensated", {Op::dot, Type::f64, x->size()}, {x, y},
                Value::of(Type::f64, -0x1p-60).text());
}

}  // namespace
}  // namespace rb::test
