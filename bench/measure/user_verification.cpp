
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "inputs/generator.h"
#include "measure/verification.h"
#include "oracle/pattern.h"

namespace rb {
namespace {

// Where a call changes the input or what lies around it, if it does.
std::optional<std::string> tampering(InputBuffer& buffer, PreparedCase& prepared) {
  const Problem& problem = prepared.subject.problem;
  const InputLayout layout(problem);
  if (layout.total_bytes() > kLargestWatchedInput) return std::nullopt;
  const Sources sources =
      problem.is_whole() ? patterns_for(problem, 1).front()().sources
                         : generate(Distribution::uniform, problem, 1, prepared.subject.offsets);
  buffer.load(problem, sources);
  const Input input = buffer.first_copy();
  const ArrayView watched = part_of(buffer.memory(), 0, layout.total_bytes());
  std::vector<std::byte> before(watched.bytes);
  std::vector<std::byte> after(before.size());
  buffer.device().read(watched, before.data());
  prepared.call(input);
  buffer.device().read(watched, after.data());
  const auto changed = std::ranges::mismatch(before, after).in1;
  if (changed == before.end()) return std::nullopt;

  const std::uint64_t byte = changed - before.begin();
  const bool in_y = input.y.offset != input.x.offset && byte >= input.y.offset;
  const std::uint64_t width = info(problem.type).bytes;
  const std::uint64_t index = byte / width - (in_y ? input.y : input.x).offset / width;
  const auto cell = fmt::format("{}[{}]", in_y ? 'y' : 'x', static_cast<std::int64_t>(index));
  if (index >= problem.extent()) return "it writes beyond the buffer: to " + cell;
  return fmt::format("it writes to its input, at {}, so a second call sees other data", cell);
}

SourcePtr padded_array(const SourcePtr& array, Op op, std::uint64_t size) {
  if (!array) return nullptr;
  std::vector<std::byte> neutral(info(array->type()).bytes);
  const bool repeats_are_idle = definition(op).answer == Answer::all_bits ||
                                (definition(op).compares() && definition(op).of != Of::magnitude);
  if (repeats_are_idle && array->size() > 0) array->read(0, neutral);
  return std::make_shared<Source>(array->type(), size, [=](std::uint64_t first, auto out) {
    const std::uint64_t left = array->size() - std::min(first, array->size());
    const std::uint64_t real = std::min(left * neutral.size(), out.size());
    if (real > 0) array->read(first, out.first(real));
    for (std::uint64_t at = real; at < out.size(); ++at) out[at] = neutral[at % neutral.size()];
  });
}

}  // namespace

void verify_user_code(InputBuffer& buffer, std::uint64_t seed, PreparedCase& prepared,
                      Thoroughness thoroughness) {
  if (const auto found = tampering(buffer, prepared)) {
    return prepared.outcome.drop(Status::wrong, *found, Reason::pattern);
  }
  verify_patterns(buffer, prepared.subject.problem, seed, {&prepared}, thoroughness);
}

Sources padded(const Sources& sources, Op op, std::uint64_t size) {
  return {padded_array(sources.x, op, size), padded_array(sources.y, op, size)};
}

}  // namespace rb
