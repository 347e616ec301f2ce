// A problem as a user's kernel for rows or for columns sees it: one matrix in C order.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/strategy.h"

namespace rb {

// The parameter that says how many work-items share an output: `group`, `item` or a number.
inline constexpr const char* kPerOutput = "PER_OUTPUT";

// `group` if the work-items in this code work together, and otherwise `item`.
std::string default_per_output(const std::string& code);

// Its value as a number. Throws UsageError.
std::uint64_t items_per_output(const std::string& value, std::uint64_t group_size);

// Why a kernel for `form` cannot take the problem. A whole array is one row, or one column.
std::optional<Skip> matrix_refusal(Form form, const Problem& problem);

}  // namespace rb
