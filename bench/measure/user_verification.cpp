
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "inputs/generator.h"
#include "measure/verification.h"
#include "oracle/pattern.h"

namespace rb {
namespace {

// The first byte of the buffer that a call changes, if any. Only a piece is on the host at a time.
std::optional<std::uint64_t> first_change(InputBuffer& buffer, PreparedCase& prepared,
                                          const Sources& sources) {
  const Problem& problem = prepared.subject.problem;
  const std::uint64_t bytes = InputLayout(problem).total_bytes();
  const auto piece_at = [&](std::uint64_t at) {
    std::vector<std::byte> piece(std::min(kLargestWatchedInput, bytes - at));
    buffer.heartbeat().announce(Heartbeat::Phase::loading);
    buffer.device().read(part_of(buffer.memory(), at, piece.size()), piece.data());
    return piece;
  };
  buffer.load(problem, sources);
  std::map<std::uint64_t, std::uint64_t> digests;
  for (std::uint64_t at = 0; at < bytes; at += kLargestWatchedInput)
    digests[at] = digest_of_outputs(piece_at(at));
  prepared.call(buffer.first_copy());
  for (const auto& [at, digest] : digests) {
    const auto after = piece_at(at);
    if (digest_of_outputs(after) == digest) continue;
    buffer.load(problem, sources);
    return at + (std::ranges::mismatch(after, piece_at(at)).in1 - after.begin());
  }
  return std::nullopt;
}

// Where a call changes the input or what lies around it, if it does.
std::optional<std::string> tampering(InputBuffer& buffer, PreparedCase& prepared) {
  const Problem& problem = prepared.subject.problem;
  if (!prepared.is_function() && InputLayout(problem).total_bytes() > kLargestWatchedInput)
    return std::nullopt;
  const auto changed = first_change(
      buffer, prepared,
      problem.is_whole() ? patterns_for(problem, 1).front()().sources
                         : generate(Distribution::uniform, problem, 1, prepared.subject.offsets));
  if (!changed) return std::nullopt;

  const std::uint64_t byte = *changed;
  const Input input = buffer.first_copy();
  if (byte - input.offsets.offset < input.offsets.bytes) return "it writes to its offsets";
  const bool in_y = input.y.offset != input.x.offset && byte >= input.y.offset;
  const std::uint64_t width = info(problem.type).bytes;
  const std::uint64_t index = byte / width - (in_y ? input.y : input.x).offset / width;
  const auto cell = fmt::format("{}[{}]", in_y ? 'y' : 'x', static_cast<std::int64_t>(index));
  if (index >= problem.extent()) return "it writes beyond the buffer: to " + cell;
  return fmt::format("{}, at {}, so a second call sees other data", kWritesToInput, cell);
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
