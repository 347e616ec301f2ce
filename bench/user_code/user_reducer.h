#pragma once

#include <memory>

#include "core/strategy.h"
#include "user_code/arguments.h"

namespace rb {

struct UserLaunch {
  std::uint64_t groups;
  std::uint64_t group_size;
  std::uint64_t scratch_bytes;  // for each item
  bool direct;                  // the outputs start at the identity
  Form form;

  [[nodiscard]] bool finishes() const { return direct || form != Form::whole; }
};

// The notes of the reducer of a user's kernel.
inline constexpr const char* kEntryNote = "entry";
inline constexpr const char* kGroupsNote = "groups";
inline constexpr const char* kScratchNote = "scratch_bytes_per_item";
inline constexpr const char* kWidthsNote = "argument_bytes";
inline constexpr const char* kWarningsNote = "compiler_log";

// `arguments` must match the program's signature.
std::shared_ptr<Reducer> make_user_reducer(const Problem& problem, Device& device,
                                           const UserProgram& program, const Arguments& arguments,
                                           const UserLaunch& launch);

}  // namespace rb
