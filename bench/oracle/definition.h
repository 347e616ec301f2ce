// What each operator means, as the oracle has it. It shares nothing with the kernels' own table.
#pragma once

#include <algorithm>
#include <array>

#include "core/operator.h"

namespace rb {

struct Definition {
  enum class Answer {
    total,
    root_of_total,
    winner,
    index,
    last_index,
    all_bits,
    any_bits,
    parity,
    mean,
    variance,
    deviation,
    logsumexp
  };
  // What each element contributes or is ranked by.
  enum class Of { value, negated_value, magnitude, square, product };

  Op id;
  Answer answer;
  Of of;
  int first_index = 0;
  bool skips_nan = false;

  [[nodiscard]] constexpr bool is_index() const {
    return answer == Answer::index || answer == Answer::last_index;
  }
  [[nodiscard]] constexpr bool compares() const { return answer == Answer::winner || is_index(); }
  [[nodiscard]] constexpr bool adds() const {
    return answer == Answer::total || answer == Answer::root_of_total;
  }
  [[nodiscard]] constexpr bool is_spread() const {
    return answer == Answer::variance || answer == Answer::deviation;
  }
  [[nodiscard]] constexpr bool is_statistic() const {
    return answer == Answer::mean || is_spread() || answer == Answer::logsumexp;
  }
};

using Answer = Definition::Answer;
using Of = Definition::Of;

inline constexpr auto kDefinitions = std::to_array<Definition>({
    {Op::sum, Answer::total, Of::value},
    {Op::dot, Answer::total, Of::product},
    {Op::sumsq, Answer::total, Of::square},
    {Op::asum, Answer::total, Of::magnitude},
    {Op::nrm2, Answer::root_of_total, Of::square},
    {Op::min, Answer::winner, Of::negated_value},
    {Op::max, Answer::winner, Of::value},
    {Op::argmin, Answer::index, Of::negated_value},
    {Op::argmax, Answer::index, Of::value},
    {Op::iamax, Answer::index, Of::magnitude, 1},
    {Op::iamax_last, Answer::last_index, Of::magnitude, 1},
    {Op::bit_and, Answer::all_bits, Of::value},
    {Op::bit_or, Answer::any_bits, Of::value},
    {Op::bit_xor, Answer::parity, Of::value},
    {Op::mean, Answer::mean, Of::value},
    {Op::var, Answer::variance, Of::value},
    {Op::std, Answer::deviation, Of::value},
    {Op::logsumexp, Answer::logsumexp, Of::value},
    {Op::nansum, Answer::total, Of::value, 0, true},
    {Op::nanmean, Answer::mean, Of::value, 0, true},
    {Op::nanvar, Answer::variance, Of::value, 0, true},
    {Op::nanstd, Answer::deviation, Of::value, 0, true},
    {Op::nanmin, Answer::winner, Of::negated_value, 0, true},
    {Op::nanmax, Answer::winner, Of::value, 0, true},
});
static_assert(std::ranges::equal(kDefinitions, kOperators, {}, &Definition::id, &Operator::id),
              "every operator needs a row here, in the same order");

constexpr const Definition& definition(Op op) {
  return kDefinitions.at(static_cast<std::size_t>(op));
}

}  // namespace rb
