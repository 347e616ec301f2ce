// The cells of one output's partial. It is a stored format, which docs/partials.md describes: a
// change needs a new version, and totals of every earlier one must still be finished.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/operator.h"

namespace rb {

// Consecutive cells that hold one number. Limb k counts units of 2^(32 * (first + k)). In a partial
// each is from 0 up to 2^32, but the last of a signed number, which is from -2^32.
struct Limbs {
  std::size_t at = 0;
  std::size_t count = 0;  // 0 if the operator has no need of this number
  int first = 0;
  bool is_signed = false;

  [[nodiscard]] std::size_t end() const { return at + count; }
};

constexpr bool has_partial(Op op, Type type) {
  return has_exact_form(op, type) || (is_defined(op, type) && info(op).family == Family::additive);
}

struct PartialFormat {
  static constexpr std::size_t kHeaderCells = 3;  // 1, the tag and its square
  static constexpr int kLengthBits = 48;          // of the elements of one output in one partial

  // Throws UsageError unless has_partial().
  PartialFormat(Op of_op, Type of_type);

  // Whether its integers are summed in more bits than they have.
  [[nodiscard]] bool widens() const { return result != result_type(op, type); }

  // Writes the header.
  void begin(std::int64_t* partial) const;
  // These throw UsageError, naming the cause, unless a sum of such partials could hold these cells.
  void require_header(const std::int64_t* total, std::uint64_t output) const;
  void require_total(const std::int64_t* total, std::uint64_t output) const;

  Op op;
  Type type;
  Type result;
  std::int64_t tag;
  Limbs terms;
  // Its low half counts the partials with a term of +infinity, and its high half -infinity. NaN
  // counts as both.
  Limbs non_finite;
  Limbs count;     // of the elements, for a mean or a variance
  Limbs elements;  // their sum, for a variance
  std::size_t cells;
};

}  // namespace rb
