#include "suite/own/screen.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "oracle/pattern.h"
#include "suite/lab/verification.h"

namespace rb {
namespace {

// Where a call changes the input or what lies around it, if it does.
std::optional<std::string> tampering(Arena& arena, const Problem& problem, Contender& contender) {
  const Layout layout(problem);
  if (layout.total_bytes() > kLargestWatchedInput) return std::nullopt;
  arena.load(problem, patterns_for(problem, 1).front().sources);
  const Input input = arena.first_copy();
  std::vector<std::byte> before(layout.total_bytes());
  std::vector<std::byte> after(before.size());
  input.buffer->read(0, before);
  contender.call(input);
  input.buffer->read(0, after);
  const auto changed = std::ranges::mismatch(before, after).in1;
  if (changed == before.end()) return std::nullopt;

  const std::uint64_t element = (changed - before.begin()) / info(problem.type).bytes;
  const bool in_y = input.y != input.x && element >= input.y;
  const std::uint64_t index = element - (in_y ? input.y : input.x);
  const auto cell = fmt::format("{}[{}]", in_y ? 'y' : 'x', static_cast<std::int64_t>(index));
  if (index >= problem.extent()) return "it writes beyond the buffer: to " + cell;
  return fmt::format("it writes to its input, at {}, so a second call sees other data", cell);
}

}  // namespace

void screen(Arena& arena, const Problem& problem, std::uint64_t seed, Contender& contender) {
  if (const auto found = tampering(arena, problem, contender)) {
    return contender.outcome.drop(Status::wrong, *found, "pattern");
  }
  verify_patterns(arena, problem, seed, {&contender});
}

}  // namespace rb
