#include "inputs/generator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "elements.h"
#include "inputs/digest.h"
#include "inputs/random.h"
#include "inputs/scalar.h"
#include "inputs/segments.h"

namespace rb {
namespace {

using enum Distribution;

template <class T>
std::vector<T> generated(Distribution distribution, Type type, std::uint64_t n, int seed = 1) {
  return elements<T>(generate(distribution, {Op::sum, type, n}, seed).x);
}

std::string digest_of(std::span<const std::byte> bytes, std::size_t piece = SIZE_MAX) {
  Digest digest;
  for (; !bytes.empty(); bytes = bytes.subspan(std::min(piece, bytes.size()))) {
    digest.add(bytes.first(std::min(piece, bytes.size())));
  }
  return digest.text();
}

// Published results name their input by generator and seed, so these must never change.
TEST(Generators, HaveTheSameBitsOnEveryMachine) {
  const std::array<std::string, kGenerators.size()> pinned = {
      "f8a6f454021e4db8", "45d8a66e354794d6", "0e0c98c2d565ca90",
      "2ae8cae7ccb828dd", "97df8fc7420c112a", "ba7bac5784094a7d"};
  for (const auto& generator : kGenerators) {
    Digest digest;
    for_each_pairing([&](Op op, Type type) {
      const Problem problem{op, type, 1000};
      if (op > Op::asum || why_not_generated(generator.id, problem)) return;
      const auto sources = generate(generator.id, problem, 1);
      digest.add(elements(sources.x));
      digest.add(elements(sources.y));
    });
    EXPECT_EQ(digest.text(), pinned.at(static_cast<std::size_t>(generator.id))) << generator.name;
  }
}

TEST(Generators, CutTheSameSegmentsOnEveryMachine) {
  Digest digest;
  for (const char* generator : {"uniform:16", "power_law", "one_giant"}) {
    const Segments segments = counted({.generator = generator, .asked_type = Type::i64}, 99'999, 1);
    digest.add(elements(offsets_of(segments, 99'999, 1)));
  }
  EXPECT_EQ(digest.text(), "53dfab02b1d8960f");
}

TEST(Generators, DrawFromSplitMix64) {
  EXPECT_EQ(Random(0, 0)(0), 0xe220a8397b1dcdafU);
  EXPECT_EQ(Random(0, 0)(1), 0x6e789e6aa1b965f4U);
}

TEST(Generators, GiveTheSameElementsInAnyPieces) {
  for (const auto& generator : kGenerators) {
    const auto source = generate(generator.id, {Op::sum, Type::f32, 200'001}, 1).x;
    std::vector<std::byte> pieces(200'001 * 4);
    for (std::size_t first = 0; first < 200'001; first += 163) {
      source->read(first, std::span(pieces).subspan(
                              first * 4, std::min<std::size_t>(163, 200'001 - first) * 4));
    }
    EXPECT_TRUE(pieces == elements(source)) << generator.name;
  }
}

TEST(Generators, DifferBySeedByArrayAndBeyond32Bits) {
  EXPECT_NE(generated<float>(uniform, Type::f32, 9, 1), generated<float>(uniform, Type::f32, 9, 2));
  const auto sources = generate(uniform, {Op::dot, Type::u64, 1ULL << 33}, 1);
  std::array<std::uint64_t, 3> draws{};
  const auto bytes = std::as_writable_bytes(std::span(draws));
  sources.x->read(0, bytes.subspan(0, 8));
  sources.y->read(0, bytes.subspan(8, 8));
  sources.x->read(1ULL << 32, bytes.subspan(16, 8));
  EXPECT_EQ(std::set(draws.begin(), draws.end()).size(), 3U);
}

TEST(Generators, UniformFillsItsRangeAndStaysBelowOne) {
  const auto of = [](Op op, Type type) {
    const Problem problem{op, type, 100'000};
    return truth(problem, generate(uniform, problem, 1)).value.to_double();
  };
  for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::f64}) {
    EXPECT_NEAR(of(Op::min, type), 1e-4, 1e-4);
    EXPECT_LT(of(Op::max, type), 1);
    EXPECT_NEAR(of(Op::sum, type), 50'000, 600);
    EXPECT_NEAR(of(Op::dot, type), 25'000, 600);
  }
  EXPECT_LT(of(Op::min, Type::i32), -2.1e9);
  EXPECT_GT(of(Op::max, Type::u64), 1.8e19);
}

TEST(Generators, NormalPassesKolmogorovSmirnov) {
  auto numbers = generated<double>(normal, Type::f64, 100'000);
  std::ranges::sort(numbers);
  double distance = 0;
  for (int i = 0; i < 100'000; ++i) {
    distance = std::max(distance, std::fabs(std::erfc(-numbers[i] / std::sqrt(2)) / 2 - i / 1e5));
  }
  EXPECT_LT(distance, 1.63 / std::sqrt(1e5));
  EXPECT_GT(numbers.back(), 3.8);
}

TEST(Generators, CountAndRepeat) {
  EXPECT_EQ(generated<int>(sequence, Type::i32, 3), (std::vector{1, 2, 3}));
  EXPECT_EQ(generated<float>(sequence, Type::c64, 2), (std::vector<float>{1, 0, 2, 0}));
  EXPECT_EQ(generated<double>(ones, Type::c128, 2), (std::vector<double>{1, 0, 1, 0}));
  EXPECT_EQ(generated<std::uint64_t>(ones, Type::u64, 2), (std::vector<std::uint64_t>{1, 1}));
  EXPECT_EQ(to_float(generated<F16>(sequence, Type::f16, 65504).back()), 65504);
}

TEST(Generators, WideSpansTheExponentsAndKeepsResultsFinite) {
  std::set<int> exponents;
  for (const float x : generated<float>(wide, Type::f32, 10'000)) exponents.insert(std::ilogb(x));
  EXPECT_EQ(exponents.size(), 191U);
  for_each_pairing([](Op op, Type type) {
    const Problem problem{op, type, 10'000};
    if (is_integer(type)) return;
    const auto expected = truth(problem, generate(wide, problem, 1));
    const long double largest = problem.result_type() == Type::f32 ? 0x1p127L : 0x1p1023L;
    EXPECT_TRUE(std::isfinite(expected.value.to_double())) << describe(problem);
    EXPECT_LT(expected.magnitude * 0x1p36L / 10'000, largest) << describe(problem);
  });
}

TEST(Generators, CancelIsIllConditionedAtEverySize) {
  for_each_pairing([](Op op, Type type) {
    for (const std::uint64_t n : {3, 4, 5, 6, 33, 34, 35, 67, 1000, 1025, 300'000}) {
      const Problem problem{op, type, n};
      if (why_not_generated(cancel, problem)) continue;
      const auto expected = truth(problem, generate(cancel, problem, n));
      EXPECT_GT(expected.magnitude / expected.value.to_double(), 1e12) << describe(problem);
      EXPECT_LT(expected.magnitude / expected.value.to_double(), 1e14) << describe(problem);
    }
  });
}

TEST(Generators, RefuseOnlyWhatMakesNoSense) {
  EXPECT_TRUE(why_not_generated(normal, {Op::sum, Type::i32, 9}));
  EXPECT_TRUE(why_not_generated(wide, {Op::sum, Type::u64, 9}));
  EXPECT_TRUE(why_not_generated(cancel, {Op::asum, Type::f32, 9}));
  EXPECT_TRUE(why_not_generated(cancel, {Op::sum, Type::f32, 2}));
  EXPECT_TRUE(why_not_generated(sequence, {Op::sum, Type::f16, 65505}));
  EXPECT_TRUE(why_not_generated(sequence, {Op::sum, Type::i32, 1U << 31}));
  EXPECT_FALSE(why_not_generated(sequence, {Op::sum, Type::u32, 1U << 31}));
  EXPECT_FALSE(why_not_generated(cancel, {Op::dot, Type::f16, 3}));
}

template <Type type>
Stored<type> narrowed_to(double number) {
  Stored<type> half{};
  store_number({number, 0}, type, reinterpret_cast<std::byte*>(&half));
  return half;
}
constexpr auto to_f16 = narrowed_to<Type::f16>;
constexpr auto to_bf16 = narrowed_to<Type::bf16>;

template <class Half>
void expect_nearest_even(Half (*narrow)(double), std::uint16_t infinity, double beyond) {
  for (std::uint16_t bits = 0; bits < infinity; ++bits) {
    const auto next = static_cast<std::uint16_t>(bits + 1);
    const double low = to_float(Half{bits});
    const double middle = (low + (next == infinity ? beyond : to_float(Half{next}))) / 2;
    ASSERT_EQ(narrow(low).bits, bits);
    ASSERT_EQ(narrow(-low).bits, bits | 0x8000);
    ASSERT_EQ(narrow(std::nextafter(middle, 0)).bits, bits);
    ASSERT_EQ(narrow(middle).bits, bits % 2 == 0 ? bits : next);
    ASSERT_EQ(narrow(std::nextafter(middle, HUGE_VAL)).bits, next);
  }
  EXPECT_EQ(narrow(1e300).bits, infinity);
  EXPECT_EQ(narrow(5e-324).bits, 0);
  EXPECT_EQ(to_float(narrow(-HUGE_VAL)), -HUGE_VALF);
  EXPECT_TRUE(std::isnan(to_float(narrow(NAN))));
}

TEST(Half, EveryNumberAndEveryTieRoundsToNearestEven) {
  expect_nearest_even(to_f16, 0x7c00, 0x1p16);
  expect_nearest_even(to_bf16, 0x7f80, 0x1p128);
}

TEST(Scalars, RoundInBlocksAsTheyDoAlone) {
  std::vector<double> numbers;
  for (int exponent = -150; exponent < 4; ++exponent) {
    for (int i = 2048; i < 4090; i += 3) numbers.push_back(std::ldexp(i % 2 ? i : -i, exponent));
  }
  std::vector<std::uint16_t> f16(numbers.size());
  std::vector<std::uint16_t> bf16(numbers.size());
  store_scalars(Type::f16, numbers, std::as_writable_bytes(std::span(f16)).data());
  store_scalars(Type::bf16, numbers, std::as_writable_bytes(std::span(bf16)).data());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    ASSERT_EQ(f16[i], to_f16(numbers[i]).bits) << numbers[i];
    ASSERT_EQ(bf16[i], to_bf16(numbers[i]).bits) << numbers[i];
  }
}

TEST(Digest, IgnoresPiecesButNotOrderLengthOrTheLastByte) {
  auto bytes = generated<std::byte>(uniform, Type::f16, 1'000'001);
  std::set digests = {digest_of(bytes), digest_of(bytes, 4096)};
  EXPECT_EQ(digests.size(), 1U);
  std::swap_ranges(bytes.begin(), bytes.begin() + 8, bytes.begin() + 8);
  digests.insert(digest_of(bytes));
  bytes.back() ^= std::byte{1};
  digests.insert(digest_of(bytes));
  bytes.emplace_back();
  digests.insert(digest_of(bytes));
  EXPECT_EQ(digests.size(), 4U);
}

TEST(Source, ReadsFromTheMiddle) {
  std::vector<int> out(2);
  source_from<int>(Type::i32, {1, 2, 3, 4})->read(1, std::as_writable_bytes(std::span(out)));
  EXPECT_EQ(out, (std::vector{2, 3}));
}

}  // namespace
}  // namespace rb
