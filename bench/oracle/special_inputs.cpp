#include "oracle/special_inputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace rb {
namespace {

using Numbers = std::vector<double>;

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

struct Range {
  double largest;    // a power of two
  double subnormal;  // the smallest
};

Range range_of(Type type) {
  if (type == Type::f16) return {0x1p15, 0x1p-24};
  if (type == Type::bf16) return {0x1p127, 0x1p-133};
  return info(type).arithmetic == Type::f32 ? Range{0x1p127, 0x1p-149} : Range{0x1p1023, 0x1p-1074};
}

template <class T>
T element_of(double number) {
  if constexpr (std::is_same_v<T, F16>) {
    return to_f16(number);
  } else if constexpr (std::is_same_v<T, BF16>) {
    return to_bf16(number);
  } else if constexpr (std::is_integral_v<T>) {
    // Infinities stand for the extremes, and negative numbers wrap.
    if (number == kInf) return std::numeric_limits<T>::max();
    if (number == -kInf) return std::numeric_limits<T>::min();
    return static_cast<T>(static_cast<std::int64_t>(number));
  } else {
    return static_cast<T>(number);
  }
}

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
  return visit(scalar_of(type), [&](auto tag) -> SourcePtr {
    if constexpr (is_complex(tag())) {
      return nullptr;
    } else {
      std::vector<Stored<tag()>> elements(numbers.size());
      std::ranges::transform(numbers, elements.begin(), element_of<Stored<tag()>>);
      return source_from(type, elements);
    }
  });
}

std::vector<SpecialInput> special_inputs(Op op, Type type, bool subnormals, bool exact) {
  std::vector<Numbers> all = for_every_type();
  const auto add = [&](const std::vector<Numbers>& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  if (!is_integer(type)) {
    const auto [largest, tiny] = range_of(type);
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
    inputs.push_back({describe(numbers), {x, info(op).inputs() == 2 ? x : nullptr}});
  }
  return inputs;
}

}  // namespace rb
