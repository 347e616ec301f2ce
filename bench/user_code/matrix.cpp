#include "user_code/matrix.h"

#include <fmt/format.h>

#include "core/text.h"
#include "jit/source_text.h"

namespace rb {

std::string default_per_output(const std::string& code) {
  const bool together =
      has_word_starting(code, {"barrier", "work_group_", "sub_group_", "__sync", "__shfl",
                               "cooperative_groups", "atomic", "atom_"});
  return together ? "group" : "item";
}

std::uint64_t items_per_output(const std::string& value, std::uint64_t group_size) {
  if (value == "group") return group_size;
  if (value == "item") return 1;
  if (const auto number = parse_number<std::uint32_t>(value); number > 0U) return *number;
  throw UsageError(
      fmt::format("--param {}={}: give group, item, or a number of work-items", kPerOutput, value));
}

std::optional<Skip> matrix_refusal(Form form, const Problem& problem) {
  const Form given = problem.form();
  if (given == Form::segments) return Skip{"it takes a matrix, and no offsets of segments"};
  if (given == Form::general || problem.stride() != 1 || problem.n() == 0) {
    return Skip{"it takes a matrix in C order, with no gaps and at least one element"};
  }
  if (given == Form::columns && problem.width() != problem.outputs()) {
    return Skip{fmt::format("it takes one matrix, and this axis makes a stack of {}",
                            problem.outputs() / problem.width())};
  }
  // The columns of a single row lie as rows of one element do.
  if (given == form || given == Form::whole || problem.length() == 1) return std::nullopt;
  return Skip{fmt::format("it reduces {}, not {}", name_of(form), name_of(given))};
}

}  // namespace rb
