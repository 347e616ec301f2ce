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
  std::vector<Numbers> all = for_every_type();
  const std::size_t with_ties = definition(op).is_index() ? all.size() : 0;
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
    if (exact) {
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
  return inputs;
}

}  // namespace rb
