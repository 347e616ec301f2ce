// Zeros, but for one element that fills its mantissa. Adding zeros rounds nothing, so a bit that is
// dropped on loading shows in the answer.
#include <fmt/format.h>

#include <cmath>

#include "inputs/random.h"
#include "inputs/scalar.h"
#include "oracle/pattern.h"

namespace rb {

// OpenCL allows a square root 3 ULP, and a square may be taken by pow().
double ulps_of_one_term(Op op) {
  if (definition(op).answer == Answer::root_of_total) return 4;
  return definition(op).of == Of::square ? 1 : 0;
}

Pattern mantissa_pattern(const Problem& problem, std::uint64_t seed) {
  const Type type = problem.type;
  const std::uint64_t n = problem.n();
  // 1.0111...1 loses most by truncation, and 1.0101...1 by rounding.
  const double unit = std::ldexp(1, -format_of(type).fraction_bits);
  const double ones = 1.5 - unit;
  const double alternating =
      1 + static_cast<double>(static_cast<std::uint64_t>(1 / unit) / 3 | 1) * unit;
  const bool two_arrays = info(problem.op).inputs() == 2;
  const auto second = [&](std::uint64_t size) {
    return two_arrays ? constant(type, size, alternating) : nullptr;
  };

  Pattern pattern{{constant(type, n, 0), second(n)}};
  std::vector<std::uint64_t> places = {0, n - 1};
  // Neighbours, so that each lane of a vector is tried.
  const std::uint64_t inner = Random(seed, kPatternStream)(0) % n;
  for (std::uint64_t k = 0; k < 4; ++k) places.push_back((inner + k) % n);
  for (std::size_t k = 0; k < places.size(); ++k) {
    std::vector<double> scalars(scalars_in(type));
    const double number = scalars[k / 2 % scalars.size()] = k % 2 == 0 ? alternating : -ones;
    const SourcePtr element = source_of_numbers(type, scalars);
    const Value expected = answer_for(problem.op, {element, second(1)});
    const double ulp =
        std::ldexp(1, std::ilogb(expected.to_double()) - format_of(expected.type).fraction_bits);
    std::vector<Plant> plants = {{places[k], element}};
    if (k > 0) plants.insert(plants.begin(), {places[k - 1], constant(type, 1, 0)});
    pattern.trials.push_back({fmt::format("zeros with {} at element {}",
                                          Value::rounded(expected.type, number).text(), places[k]),
                              plants, expected, ulps_of_one_term(problem.op) * ulp});
  }
  return pattern;
}

}  // namespace rb
