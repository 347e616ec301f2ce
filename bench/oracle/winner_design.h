// The losers and winners of patterns, for operators whose answer one element decides.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "core/problem.h"
#include "inputs/computed.h"
#include "inputs/random.h"
#include "oracle/narrow_type.h"

namespace rb {

using Scalars = std::array<std::uint64_t, 2>;  // the second is an imaginary part

struct Contenders {
  Scalars winner;
  Scalars runner_up;
};

inline constexpr std::uint64_t kRungs = 16;

struct Design {
  Filler<std::uint64_t> field;
  // Both beat the field. `trial` is below 8.
  std::function<Contenders(std::uint64_t word, std::uint64_t trial)> contenders;
  // For k below kRungs: beats the field, and the rung below by the least that it can.
  std::function<Scalars(std::uint64_t k)> rung;
};

Design design_for(const Problem& problem, Random random, NarrowType narrow);

}  // namespace rb
