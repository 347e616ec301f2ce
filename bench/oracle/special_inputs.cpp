#include "oracle/pattern.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "inputs/scalar.h"

namespace rb {
namespace {

using Numbers = std::vector<double>;

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// `number` throughout, but for `odd` at each of the `places`: spread over groups, lanes and tails.
Numbers long_run(double number, double odd, std::initializer_list<std::size_t> places) {
  Numbers numbers(2054, number);
  for (const std::size_t place : places) numbers.at(place) = odd;
  return numbers;
}

std::vector<Numbers> for_every_type() {
  Numbers cycle(2000);
  for (std::size_t k = 0; k < cycle.size(); ++k) cycle[k] = static_cast<double>(k % 3);
  return {{7, 0},
          {9, 8},
          {-3, -1},
          {0, 0, 0, 0},
          {0, 1, 2, 3, 0, 3},
          {1, -4, 4, 2},
          {2, 0, 1, 5},
          {-kInf, -kInf},
          Numbers(10, kInf),
          cycle,
          long_run(1, 5, {40, 42, 700, 2052}),
          long_run(-1, -5, {40, 42, 700, 2052})};
}

std::vector<Numbers> for_floats() {
  return {{1.5, 1.5},
          {-0.0, 0.0},
          {0.0, -0.0},
          {-0.0, -1},
          {kNan, kNan},
          {1, kNan, 2, 3},
          {1, -kNan, 2, kNan},
          {5, kNan, kInf, 8},
          {-kInf, 0},
          {kInf, 1, -kInf, 1},
          long_run(1, kNan, {901, 1500}),
          long_run(1, -kNan, {64}),
          long_run(-0.0, 0.0, {1030}),
          long_run(0.0, -0.0, {1030}),
          long_run(1, -kInf, {77, 1777})};
}

// Overflow on the way, a mean that swamps the spread, a lost small term, and inf - inf.
std::vector<Numbers> for_statistics(const Definition& meaning, Type type) {
  const double largest = std::ldexp(1.75, format_of(type).bias());
  const double past_root = std::ldexp(8, format_of(type).bias() / 2);
  if (meaning.answer == Answer::mean)
    return {{largest, largest}, {kInf, 1, 2}, long_run(largest, 1, {0, 1500})};
  if (meaning.is_spread()) {
    return {{past_root, 3 * past_root},      {largest, -largest},     {largest, largest, largest},
            {1 / past_root / 1024, 0},       long_run(271.46, 0, {}), long_run(1.1, 3000, {0}),
            long_run(1.1, past_root, {1500})};
  }
  return {{0, -40},
          {kInf, 0},
          {1000, 1000},
          {-1000, -1000},
          {largest, -largest},
          long_run(-kInf, 0, {}),
          long_run(-kInf, 2, {1500}),
          long_run(-40, 0, {1500}),
          long_run(-1000, 1000, {0, 2053})};
}

// Results that lie midway between two floats, or all but.
std::vector<Numbers> near_ties(const Definition& meaning, double tiny) {
  if (meaning.answer == Answer::root_of_total)
    return {{0x1p24, 0x1p12, 0x1p12, 1}, {0x1p24, 0x1p12, 0x1p12, 1, tiny, 0}};
  if (!meaning.is_spread()) return {{1, 0x1p-24}, {1, 0x1p-24, 0x1p-100, 0}};
  // The squares of these two have one digit more than an f32 and an f64.
  return {{8194, 0},          {8194, -tiny}, {189812534, 0},
          {189812534, -tiny}, {2, -0x1p-23}, {2, -0x1p-52}};
}

std::string describe(const Numbers& numbers) {
  if (numbers.size() <= 10) return fmt::format("[{}]", fmt::join(numbers, ", "));
  const auto odd = std::ranges::find_if(numbers, [&](double number) {
    return number != numbers[0] || std::signbit(number) != std::signbit(numbers[0]);
  });
  if (odd == numbers.end()) return fmt::format("{} times {}", numbers.size(), numbers[0]);
  return fmt::format("[{}, ...] with {} at {}", numbers[0], *odd, odd - numbers.begin());
}

}  // namespace

SourcePtr source_of_numbers(Type type, const Numbers& numbers) {
  const std::size_t width = info(scalar_of(type)).bytes;
  std::vector<std::byte> bytes(numbers.size() * width);
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    const double number = numbers[k];
    if (!is_integer(type)) {
      store_number({number, 0}, scalar_of(type), &bytes[k * width]);
      continue;
    }
    // Infinities stand for the extremes, and negative numbers wrap.
    const std::uint64_t least = is_unsigned(type) ? 0 : 1ULL << (8 * width - 1);
    const std::uint64_t word =
        std::isinf(number) ? (number < 0 ? least : ~least) : static_cast<std::int64_t>(number);
    std::memcpy(&bytes[k * width], &word, width);
  }
  return source_from_bytes(type, std::move(bytes));
}

std::vector<SpecialInput> special_inputs(Op op, Type type, bool subnormals, bool exact) {
  const Definition& meaning = definition(op);
  std::vector<Numbers> all = for_every_type();
  const std::size_t with_ties = meaning.is_index() ? all.size() : 0;
  const auto add = [&](const std::vector<Numbers>& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  if (!is_integer(type)) {
    const Format format = format_of(type);
    const double largest = std::ldexp(1, format.bias());
    const double tiny = std::ldexp(2, -format.bias() - format.fraction_bits);
    add(for_floats());
    if (subnormals) add({{0, tiny, 0, 0}, long_run(tiny, -3 * tiny, {1000})});
    if (op == Op::nrm2) {
      const double small = tiny * 0x1p30;
      add({{largest / 2, 1, 1, largest / 2}, long_run(1, largest / 2, {500})});
      if (type != Type::f16) add({{3 * small, 4 * small}, long_run(small, 0, {3})});
    }
    if (meaning.is_statistic()) add(for_statistics(meaning, type));
    if (meaning.skips_nan)
      add({{kNan, kNan, 2},
           long_run(kNan, 2, {2053}),
           long_run(kNan, -2, {0}),
           long_run(kNan, 0, {})});
    if (exact) {
      add(near_ties(meaning, tiny));
      add({{largest, 1, -largest, 0},
           {largest, largest, -largest, 0},
           {largest, largest},
           {1, 0x1p-24, tiny, 0},
           {1, 0x1p-53, tiny, 0},
           long_run(largest, -largest, {1, 1000})});
    }
  }

  std::vector<SpecialInput> inputs;
  for (const Numbers& numbers : all) {
    const SourcePtr x = source_of_numbers(type, numbers);
    const bool has_nan = std::ranges::any_of(numbers, [](double one) { return std::isnan(one); });
    const bool ties = inputs.size() < with_ties && std::isfinite(numbers.front());
    inputs.push_back({has_nan ? "nan"
                      : ties  ? "ties"
                              : "other",
                      describe(numbers),
                      {x, info(op).inputs() == 2 ? x : nullptr}});
  }
  if (!meaning.is_spread()) return inputs;
  const auto add_with_ddof = [&](const char* kind, const Numbers& numbers) {
    inputs.push_back({kind, describe(numbers), {source_of_numbers(type, numbers)}, 1});
  };
  const double far = type == Type::f64 ? 1e9 : type == Type::f32 ? 1e6 : 128;
  add_with_ddof("large_mean", {far + 4, far + 7, far + 13, far + 16});
  add_with_ddof("other", {7});
  add_with_ddof("nan", {kNan, 7});
  Numbers level(2000);
  for (std::size_t k = 0; k < level.size(); ++k) level[k] = far + 97 * static_cast<double>(k % 3);
  inputs.push_back({"large_mean", describe(level), {source_of_numbers(type, level)}});
  return inputs;
}

}  // namespace rb
