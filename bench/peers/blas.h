#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "core/strategy.h"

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

// The sums of rows or columns, as the product of a column-major matrix and a vector of ones.
// Read in that order, a matrix in C order is its own transpose.
struct MatrixVector {
  explicit MatrixVector(const Problem& problem)
      : transposed(problem.form() == Form::rows),
        m(transposed ? problem.length() : problem.width()),
        n(transposed ? problem.outputs() : problem.length()),
        matrices(transposed ? 1 : problem.outputs() / m) {}

  bool transposed;
  std::uint64_t m;  // also the leading dimension
  std::uint64_t n;
  std::uint64_t matrices;  // of a stack, each with m outputs
};

// Why a library's gemv cannot give a problem's several outputs.
inline std::optional<Skip> matrix_vector_refusal(const std::string& library,
                                                 const Problem& problem) {
  if (problem.form() != Form::rows && problem.form() != Form::columns) {
    return Skip{library + " reduces whole arrays, rows and columns only"};
  }
  if (problem.op == Op::sum && (problem.type == Type::f32 || problem.type == Type::f64)) {
    return std::nullopt;
  }
  return Skip{"along an axis, " + library + " offers only the sum of f32 and f64"};
}

// The vector, on the device.
inline Buffer ones_for(const Problem& problem, Device& device) {
  const auto upload = [&](auto one) {
    const std::vector ones(problem.length(), one);
    Buffer buffer = device.allocate(ones.size() * sizeof one);
    device.write(buffer, ones.data());
    return buffer;
  };
  return problem.type == Type::f32 ? upload(1.0F) : upload(1.0);
}

}  // namespace rb
