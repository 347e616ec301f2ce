#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "core/problem.h"

namespace rb {

// A BLAS library's routines for one operator, by name: for f32, f64, c64 and c128.
struct BlasRoutines {
  Op op;
  std::array<const char*, 4> names;
};

// Null if the table has none for the problem.
inline const char* find_routine(std::span<const BlasRoutines> table, const Problem& problem) {
  constexpr std::array kBlasTypes = {Type::f32, Type::f64, Type::c64, Type::c128};
  const auto routines = std::ranges::find(table, problem.op, &BlasRoutines::op);
  const auto* const type = std::ranges::find(kBlasTypes, problem.type);
  if (routines == table.end() || type == kBlasTypes.end()) return nullptr;
  return routines->names.at(type - kBlasTypes.begin());
}

}  // namespace rb
